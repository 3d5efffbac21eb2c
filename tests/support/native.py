"""The benchmark decks as native projects, with xraylib's materials and so with fluorescence."""

import re
from pathlib import Path

from support.bench import Bench

BUILT_IN = {
    "air": "air",
    "water": "water",
    "polystyrene": "polystyrene",
    "adipose": "adipose",
    "glandular": "glandular",
    "skin": "skin",
    "soft_tissue": "soft tissue",
    "blood": "blood",
    "lung": "lung",
    "liver": "liver",
    "stomach_intestines": "soft tissue",
    "bone": "cortical bone",
    "steel": "stainless steel",
}


def like_material(line: re.Match[str]) -> str:
    name = Path(line[1]).name.partition("__")[0].removesuffix("_ICRP110")
    if name == "CalciumOxalate":
        return 'formula = "CaC2O4"'
    return f'mass_fractions = {{ "{BUILT_IN[name]}" = 1 }}'


def native_project(bench: Bench, name: str) -> Path:
    """The densities stay those of the deck or its voxels, and the dose's estimator stays analogue."""
    project = bench.folder / f"{name}.toml"
    if not project.exists():
        bench.command("convert", bench.deck(name), project)
        project.write_text(re.sub(r'mcgpu_file = "(.*)"', like_material, project.read_text()))
    return project
