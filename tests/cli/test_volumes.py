"""Series and volumes as they come, and as they come damaged."""

import shutil
import struct
import time

import nibabel
import numpy as np
import pydicom
import pytest
import tifffile
from support.dicom import Series
from support.volumes import centroid, placed_values, write_nifti


def ramp(points):
    return (points - Series.centre) @ (3, 2, 1)


def refusal(skiagram, *arguments):
    start = time.monotonic()
    message = skiagram(*arguments, status=2).stderr
    assert time.monotonic() - start < 10
    return message


def test_several_series_are_listed_and_one_is_chosen(skiagram):
    Series(number=3, tags={"SeriesDescription": "Thin"}).write(skiagram.folder / "ct/a", ramp)
    Series(number=4, steps=(0, 5, 10)).write(skiagram.folder / "ct/b", ramp)
    Series(number=1, steps=(0,), tags={"ImageType": ["ORIGINAL", "PRIMARY", "LOCALIZER"]}).write(
        skiagram.folder / "ct", ramp
    )
    (skiagram.folder / "ct/README.txt").write_text("Not an image.")
    assert 'several CT series: 3 "Thin", 39 slices; 4, 3 slices. Choose' in refusal(skiagram, "info", "ct")
    assert skiagram.json("info", "ct", "--series", 4)["size"] == [64, 56, 3]
    assert "no series" in refusal(skiagram, "info", "ct", "--series", 9)
    shutil.rmtree(skiagram.folder / "ct/b")
    assert skiagram.json("info", "ct")["slices"] == 39


@pytest.mark.parametrize("number", [1, 17, 37])
@pytest.mark.parametrize("numbered", [True, False])
def test_a_missing_slice_names_its_neighbours(skiagram, number, numbered):
    files = Series(tags={} if numbered else {"InstanceNumber": 1}).write(skiagram.folder / "ct", ramp)
    files[number].unlink()
    assert f'missing between "{files[number - 1].name}" and "{files[number + 1].name}"' in refusal(
        skiagram, "info", "ct"
    )


@pytest.mark.parametrize("name", ["13.dcm", "14.dcm", "15.dcm", "16.dcm"])
def test_a_slice_that_is_missing_where_the_step_changes_is_noticed(skiagram, dicom_samples, name):
    shutil.copytree(
        dicom_samples / "ge_head_tilt_uneven", skiagram.folder / "ct", ignore=shutil.ignore_patterns(name)
    )
    assert "A slice is missing" in refusal(skiagram, "info", "ct")


def test_damaged_and_foreign_slices_are_named(skiagram):
    files = Series().write(skiagram.folder / "ct", ramp)
    whole = files[5].read_bytes()
    for kept in [len(whole) - 2, 900, 300, 140]:
        files[5].write_bytes(whole[:kept])
        assert f"{files[5].name}: This DICOM file is cut short" in refusal(skiagram, "info", "ct")
    files[5].write_bytes(whole)
    shutil.copy(files[5], skiagram.folder / "ct/copy")
    assert f'repeated: "copy" lies where "{files[5].name}" does' in refusal(skiagram, "info", "ct")
    other = pydicom.dcmread(files[5])
    other.ImageOrientationPatient = [1, 0, 0, 0, 0, -1]
    other.save_as(skiagram.folder / "ct/copy")
    assert "copy: It differs from" in refusal(skiagram, "info", "ct")


def test_other_modalities_and_empty_folders_are_refused(skiagram):
    Series(tags={"Modality": "MR"}).write(skiagram.folder / "mr", ramp)
    assert (
        "mr/S3I" in (message := refusal(skiagram, "convert", "mr", "p.toml"))
        and 'modality is "MR"' in message
    )
    (skiagram.folder / "empty").mkdir()
    assert "empty: No DICOM or TIFF images" in refusal(skiagram, "info", "empty")
    assert "gone: The file cannot be opened" in refusal(skiagram, "info", "gone")
    assert "Make one of it with `skiagram convert`" in refusal(skiagram, "run", "mr")


def test_padding_becomes_air_and_bits_beyond_the_stored_ones_are_ignored(skiagram):
    def with_padding(dataset, step):
        pixels = np.full((56, 64), 0xF000 | 1074, "<u2")
        pixels[0, :3] = 4000, 4050, 4095
        dataset.PixelData = pixels.tobytes()
        dataset.add_new("PixelPaddingValue", "US", 4095)
        dataset.add_new("PixelPaddingRangeLimit", "US", 4000)

    Series(steps=(0,), tags={"BitsStored": 12, "HighBit": 11}).write(
        skiagram.folder / "ct", ramp, with_padding
    )
    assert skiagram.json("info", "ct")["sum"] == 50 * (56 * 64 - 3) - 3000


def test_an_enhanced_file_equals_its_slices(skiagram):
    Series(steps=Series.steps[::-1]).write_enhanced(skiagram.folder / "all.dcm", ramp)
    Series().write(skiagram.folder / "ct", ramp)
    enhanced, plain = skiagram.json("info", "all.dcm"), skiagram.json("info", "ct")
    assert all(
        enhanced[key] == plain[key] for key in ["size", "spacing_mm", "origin_mm", "direction", "sum", "max"]
    )
    assert (enhanced["kv"], enhanced["current_ma"], enhanced["ctdi_vol_mgy"]) == (
        100,
        [143, 257],
        pytest.approx(7.5),
    )


def test_a_sheared_nifti_is_squared_up(skiagram):
    values = np.full((20, 30, 30), -1000, np.int16)
    values[12:15, 8:11, 20:23] = 1000
    steps = np.array([[1, 0, 0], [0, 1, 0], [0, 0.7, 2]])
    write_nifti(skiagram.folder / "ct.nii", values, (5, 6, 7), steps)
    skiagram("convert", "ct.nii", "ct.toml", "--set", "bodies[0].anchor=origin")
    skiagram("convert", "ct.toml", "density.nii", "--spacing", 0.5)
    density, points = placed_values(skiagram.folder / "density.nii")
    assert centroid(np.where(density > 0.01, density, 0), points) == pytest.approx(
        (5, 6, 7) + (21, 9, 13) @ steps, abs=0.25
    )


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "u2", "i4", "i8", ">f4", "f8"])
def test_every_type_of_value_is_read(skiagram, dtype):
    values = np.arange(60).reshape(3, 4, 5).astype(dtype)
    header = nibabel.Nifti1Header(endianness=">" if ">" in dtype else "<")
    nibabel.Nifti1Image(values.T, np.eye(4), header, dtype=values.dtype).to_filename(
        skiagram.folder / "v.nii"
    )
    assert skiagram.json("info", "v.nii")["sum"] == 1770
    if dtype == "i8":
        return
    (skiagram.folder / "v.bin").write_bytes(b"1234567" + values.tobytes())
    layout = ["--size", "5,4,3", "--spacing", "1,2,3", "--type", values.dtype.name, "--header-bytes", 7] + [
        "--big-endian"
    ] * (">" in dtype)
    reply = skiagram.json("info", "v.bin", *layout)
    assert (reply["sum"], reply["spacing_mm"]) == (1770, [1, 2, 3])


def test_a_nifti_s_slope_and_intercept_apply(skiagram):
    path = write_nifti(skiagram.folder / "v.nii", np.array([[[0, 3000]]], np.uint16))
    for slope, intercept in [(1, -1024), (0.5, 40000)]:
        data = bytearray(path.read_bytes())
        struct.pack_into("<ff", data, 112, slope, intercept)
        path.write_bytes(data)
        reply = skiagram.json("info", "v.nii")
        assert (reply["min"], reply["max"]) == (intercept, 3000 * slope + intercept)


def test_tiff_slices_go_by_their_numbers(skiagram):
    values = np.arange(12 * 6 * 7, dtype=np.uint16).reshape(12, 6, 7)
    (skiagram.folder / "stack").mkdir()
    for number, page in enumerate(values, 1):
        tifffile.imwrite(skiagram.folder / f"stack/slice{number}.tif", page)
    assert "does not say how large its voxels are" in refusal(skiagram, "info", "stack")
    skiagram("convert", "stack", "v.nii", "--spacing", 0.5)
    assert np.array_equal(placed_values(skiagram.folder / "v.nii")[0], values)
    tifffile.imwrite(
        skiagram.folder / "pages.tif",
        values,
        imagej=True,
        resolution=(0.02, 0.04),
        metadata={"unit": "um", "spacing": 100, "axes": "ZYX"},
    )
    assert skiagram.json("info", "pages.tif")["spacing_mm"] == pytest.approx([0.05, 0.025, 0.1])
    (skiagram.folder / "stack/slice7.tif").unlink()
    assert 'slice8.tif: Its number does not follow that of "slice6.tif"' in refusal(
        skiagram, "info", "stack", "--spacing", 1
    )


@pytest.mark.parametrize("ending", [".nii", ".nii.gz", ".nrrd", ".mha", ".mhd", ".tif"])
def test_volumes_come_back_whole_or_are_refused(skiagram, ending):
    values = np.random.default_rng(1).normal(size=(9, 40, 50)).astype(np.float32)
    write_nifti(skiagram.folder / "source.nii", values, (1, 2, 3), [[0, 2, 0], [-1.2, 0, 0.9], [1.8, 0, 2.4]])
    files = skiagram.json("convert", "source.nii", "v" + ending)["files"]
    before, after = skiagram.json("info", "source.nii"), skiagram.json("info", "v" + ending)
    assert after == {key: pytest.approx(value, abs=1e-5) for key, value in before.items()}
    data = skiagram.folder / files[0]
    whole = data.read_bytes()
    for share in [0.9, 0.5, 0.001]:
        data.write_bytes(whole[: int(share * len(whole))])
        assert data.name in refusal(skiagram, "info", "v" + ending)


def test_nan_and_several_volumes_are_refused(skiagram):
    values = np.zeros((4, 5, 6), np.float32)
    values[3, 2, 1] = values[3, 4, 5] = np.nan
    write_nifti(skiagram.folder / "v.nii.gz", values)
    assert "v.nii.gz: Voxel (1, 2, 3) is NaN or infinite; there are 2" in refusal(
        skiagram, "convert", "v.nii.gz", "p.toml"
    )
    nibabel.Nifti1Image(np.zeros((2, 2, 2, 2), np.int16), np.eye(4)).to_filename(skiagram.folder / "w.nii")
    assert "w.nii: It holds several volumes" in refusal(skiagram, "info", "w.nii")


@pytest.mark.parametrize("side", [1500, 30000])
def test_a_header_that_claims_too_much_is_refused(skiagram, side):
    folder = skiagram.folder
    (folder / "v.nrrd").write_text(
        f"NRRD0004\ntype: short\ndimension: 3\nsizes: {side} {side} {side}\nendian: little\n"
        "encoding: raw\n\nabc"
    )
    (folder / "v.mha").write_text(
        f"NDims = 3\nDimSize = {side} {side} {side}\nElementType = MET_SHORT\nElementDataFile = LOCAL\nabc"
    )
    data = bytearray(write_nifti(folder / "v.nii", np.zeros((2, 2, 2), np.int16)).read_bytes())
    struct.pack_into("<3h", data, 42, side, side, side)
    (folder / "v.nii").write_bytes(data)
    file = Series(steps=(0,), tags={"Rows": side, "Columns": side}).write(folder / "ct", ramp)[0]
    for name in ["v.nrrd", "v.mha", "v.nii", file]:
        assert f"{name}: " in refusal(skiagram, "info", name)


def test_labels_with_no_material_are_listed(skiagram):
    write_nifti(skiagram.folder / "labels.nii", np.array([[[0, 3, 700, 5]]], np.uint16))
    assert '"labels.nii" use labels 3, 5, 700, which have no material' in refusal(
        skiagram, "convert", "labels.nii", "p.toml"
    )
    (skiagram.folder / "p.toml").write_text("[[bodies]]\nname = 'x'\nshape = 'voxels'\nfile = 'ct.nii'\n")
    write_nifti(skiagram.folder / "ct.nii", np.array([[[-1000, 40]]], np.int16))
    assert 'use shape = "ct"' in skiagram("check", "p.toml", status=2).stdout
