"""Mesh files as editors write them."""

import struct

import numpy as np
import pytest
from support.volumes import centroid, placed_values

CORNERS = np.array([[x, y, z] for z in (0, 3) for y in (0, 2) for x in (0, 1)], float)
QUADS = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
TRIANGLES = CORNERS[[[q[0], q[i], q[i + 1]] for q in QUADS for i in (1, 2)]]


def stl(triangles):
    return (
        b"solid, though binary".ljust(80)
        + struct.pack("<I", len(triangles))
        + b"".join(struct.pack("<12fH", 0, 0, 0, *t.ravel(), 0) for t in triangles)
    )


def text_stl(triangles):
    facets = "".join(
        "facet normal 0 0 0\n outer loop\n"
        + "".join("  vertex {:e} {:e} {:e}\n".format(*v) for v in t)
        + " endloop\nendfacet\n"
        for t in triangles
    )
    return f"solid a\n{facets}endsolid a\n".encode()


def obj(face):
    return (
        "# a box\no box\n"
        + "".join("v {} {} {}\n".format(*v) for v in CORNERS)
        + "vn 0 0 1\n"
        + "".join("f " + " ".join(map(face, q)) + "\n" for q in QUADS)
    ).encode()


def ply(form, body):
    head = (
        f"ply\nformat {form} 1.0\ncomment a box\nelement vertex 8\nproperty uchar red\n"
        "property double x\nproperty float y\nproperty float z\nelement face 6\n"
        "property list uchar int vertex_indices\nend_header\n"
    )
    return head.encode() + body


def binary_ply(order):
    body = b"".join(struct.pack(order + "Bdff", 13, *v) for v in CORNERS) + b"".join(
        struct.pack(order + "B4i", 4, *q) for q in QUADS
    )
    return ply(f"binary_{'little' if order == '<' else 'big'}_endian", body)


FILES = {
    "binary.stl": stl(TRIANGLES),
    "text.stl": text_stl(TRIANGLES),
    "windows.STL": b"\xef\xbb\xbf" + text_stl(TRIANGLES).upper().replace(b"\n", b"\r\n"),
    "inside out.stl": stl(TRIANGLES[:, ::-1]),
    "one face turned.stl": stl([TRIANGLES[0, ::-1], *TRIANGLES[1:]]),
    "cracked.stl": stl(TRIANGLES + np.random.default_rng(3).uniform(-1e-6, 1e-6, TRIANGLES.shape)),
    "plain.obj": obj(lambda corner: str(corner + 1)),
    "relative.obj": obj(lambda corner: f"{corner - 8}//1"),
    "text.ply": ply(
        "ascii",
        (
            "".join("9 {} {} {}\n".format(*v) for v in CORNERS)
            + "".join("4 {} {} {} {}\n".format(*q) for q in QUADS)
        ).encode(),
    ),
    "little.ply": binary_ply("<"),
    "big.ply": binary_ply(">"),
}


@pytest.mark.parametrize("name", FILES)
def test_each_form_of_a_box_is_that_box_and_is_refused_when_cut_short(skiagram, name):
    (skiagram.folder / name).write_bytes(FILES[name])
    reply = skiagram.json("info", name)
    assert (reply["triangles"], reply["closed"], reply["volume"]) == (12, True, pytest.approx(6, rel=1e-5))
    (skiagram.folder / name).write_bytes(FILES[name][:-60])
    assert name in skiagram("convert", name, "p.toml", status=2).stderr


@pytest.mark.parametrize(
    ("second", "volume"),
    [
        (TRIANGLES / 2 + 0.25, 6 - 0.75),
        (TRIANGLES[:, ::-1] / 2 + 0.25, 6 - 0.75),
        (TRIANGLES[:, ::-1] + 5, 12),
        (np.add(TRIANGLES, (0.5, 1, 1)), 12 - 1),
        (np.add(TRIANGLES, (1, 0, 0)), 12),
    ],
    ids=["cavity", "inward cavity", "apart", "crossing", "touching"],
)
def test_several_shells_make_one_body(skiagram, second, volume):
    (skiagram.folder / "m.stl").write_bytes(stl([*TRIANGLES, *second]))
    assert skiagram.json("info", "m.stl")["volume"] == pytest.approx(volume, rel=1e-3)
    skiagram("convert", "m.stl", "m.nii", "--unit", "cm", "--spacing", 0.5)
    assert placed_values(skiagram.folder / "m.nii")[0].sum() * 0.05**3 == pytest.approx(volume, rel=1e-3)


def test_units_and_places(skiagram):
    (skiagram.folder / "m.stl").write_bytes(stl(np.add(TRIANGLES, (1, 0, -4))))
    skiagram("convert", "m.stl", "m.nrrd", "--unit", "inch", "--spacing", 2.54)
    skiagram("convert", "m.nrrd", "m.nii")
    assert centroid(*placed_values(skiagram.folder / "m.nii")) == pytest.approx(
        np.multiply((1.5, 1, -2.5), 25.4)
    )
    skiagram("convert", "m.stl", "p.toml", "--unit", "inch", "--set", "bodies[0].material=water")
    assert skiagram.json("run", "p.toml", "--histories", "100", "--set", "detector.pixels=8,8")[
        "dose_by_body"
    ][0]["mass_g"] == pytest.approx(6 * 2.54**3)


def test_faults_are_named(skiagram):
    for name, content, phrase in [
        (
            "open.stl",
            stl(TRIANGLES[2:]),
            "4 edges lack a neighbour, round one opening. It is 2 across, at (0.5, 1, 0)",
        ),
        ("flat.stl", stl([TRIANGLES[0], TRIANGLES[0, ::-1]]), "flat"),
        ("nan.stl", stl(np.where(TRIANGLES == 3, np.nan, TRIANGLES)), "Triangle 3 has a corner"),
        (
            "huge.stl",
            stl(TRIANGLES)[:80] + struct.pack("<I", 4_000_000_000) + stl(TRIANGLES)[84:],
            "claims 4000000000 triangles",
        ),
        ("points.obj", b"v 0 0 0\n", "no faces"),
        ("beyond.obj", b"v 0 0 0\nf 1 2 3\n", "missing"),
    ]:
        (skiagram.folder / name).write_bytes(content)
        assert phrase in (message := skiagram("convert", name, "p.toml", status=2).stderr) and name in message
