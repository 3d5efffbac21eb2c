#include "engine/io/dicom/rt_writer.hpp"

#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmdata/dcvrda.h>
#include <dcmtk/dcmdata/dcvrtm.h>
#include <dcmtk/ofstd/ofuuid.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/errors.hpp"
#include "engine/core/version.hpp"
#include "engine/image/resampling.hpp"
#include "engine/io/dicom/tags.hpp"

namespace skiagram::dicom {
namespace fs = std::filesystem;
namespace {

// Under the root 2.25, which needs no registration.
std::string new_uid() {
  OFString uid;
  return OFUUID().toString(uid, OFUUID::ER_RepresentationOID).c_str();
}

// A decimal string has at most 16 characters.
std::string decimals(const std::vector<double>& values) {
  std::vector<std::string> words;
  words.reserve(values.size());
  for (const double value : values) words.push_back(fmt::format("{:.9g}", value + 0.0));
  return fmt::format("{}", fmt::join(words, "\\"));
}

void put(DcmItem& item, std::initializer_list<std::pair<DcmTagKey, std::string>> values) {
  for (const auto& [tag, value] : values) item.putAndInsertString(tag, value.c_str());
}

void put_plane(DcmItem& item, const Image& image, int bits) {
  const Frame axes = image.direction();
  const Vec3 origin = image.origin_mm();
  put(item,
      {{DCM_ImagePositionPatient, decimals({origin.x, origin.y, origin.z})},
       {DCM_ImageOrientationPatient, decimals({axes.x.x, axes.x.y, axes.x.z, axes.y.x, axes.y.y, axes.y.z})},
       {DCM_PixelSpacing, decimals({image.spacing_mm().y, image.spacing_mm().x})},
       {DCM_Rows, std::to_string(image.size.y)},
       {DCM_Columns, std::to_string(image.size.x)},
       {DCM_SamplesPerPixel, "1"},
       {DCM_PhotometricInterpretation, "MONOCHROME2"},
       {DCM_BitsAllocated, std::to_string(bits)},
       {DCM_BitsStored, std::to_string(bits)},
       {DCM_HighBit, std::to_string(bits - 1)},
       {DCM_PixelRepresentation, "0"}});
}

// Returns the value of one step above `least`, as it is written.
template <class Whole>
std::string put_pixels(DcmItem& item, const Image& image, double least, double most) {
  const std::string step =
      decimals({most > least ? (most - least) / (0.99 * std::numeric_limits<Whole>::max()) : 1});
  std::vector<Whole> pixels(element_count(image.size));
  std::ranges::transform(image.values<float>(), pixels.begin(), [least, size = std::stod(step)](float value) {
    return static_cast<Whole>(std::llround(std::max(value - least, 0.0) / size));
  });
  item.putAndInsertUint16Array(DCM_PixelData, reinterpret_cast<const Uint16*>(pixels.data()),
                               pixels.size() * sizeof(Whole) / 2);
  return step;
}

void save(DcmFileFormat& object, StagedFiles& files, const fs::path& file) {
  if (object.saveFile(files.stage(file).c_str(), EXS_LittleEndianExplicit).bad())
    throw RunError(file.string() + ": Cannot write the DICOM file. Check that the disk has room.");
}

}  // namespace

RtWriter::RtWriter(const fs::path& ct_slice) {
  require_dictionary();
  DcmFileFormat ct;
  if (!ct_slice.empty()) require_loaded(ct, ct_slice);
  put(common_, {{DCM_StudyInstanceUID, new_uid()}, {DCM_FrameOfReferenceUID, new_uid()}});
  for (const DcmTagKey& tag :
       {DCM_SpecificCharacterSet, DCM_PatientName, DCM_PatientID, DCM_PatientBirthDate, DCM_PatientSex,
        DCM_StudyInstanceUID, DCM_StudyDate, DCM_StudyTime, DCM_StudyID, DCM_AccessionNumber,
        DCM_ReferringPhysicianName, DCM_FrameOfReferenceUID, DCM_PositionReferenceIndicator}) {
    if (ct.getDataset()->findAndInsertCopyOfElement(tag, &common_).bad() && !common_.tagExists(tag) &&
        tag != DCM_SpecificCharacterSet)
      common_.insertEmptyElement(tag);
  }
  OFString date;
  OFString time;
  DcmDate::getCurrentDate(date);
  DcmTime::getCurrentTime(time);
  put(common_, {{DCM_SeriesInstanceUID, new_uid()},
                {DCM_SeriesNumber, ""},
                {DCM_OperatorsName, ""},
                {DCM_Manufacturer, "Skiagram"},
                {DCM_SoftwareVersions, kVersion},
                {DCM_ContentDate, date.c_str()},
                {DCM_ContentTime, time.c_str()}});
}

void RtWriter::write_dose(StagedFiles& files, const fs::path& file, Image gray) const {
  const Frame axes = gray.direction();
  if (std::abs(axes.determinant()) < 0.9999 || gray.bytes.size() >= UINT32_MAX)
    throw InputError::in_file(file, 0,
                              "RTDOSE cannot hold a grid that is sheared or over 4 GB. Choose a dose grid on "
                              "the body's voxels, or a coarser one.");
  gray = reoriented(std::move(gray), {axes.x, axes.y, cross(axes.x, axes.y), {}});
  std::vector<double> offsets(gray.size.z);
  for (std::uint32_t z = 0; z < gray.size.z; ++z) offsets[z] = z * gray.spacing_mm().z;

  DcmFileFormat object;
  DcmDataset& item = *object.getDataset() = common_;
  put_plane(item, gray, 32);
  put(item, {{DCM_SOPClassUID, UID_RTDoseStorage},
             {DCM_SOPInstanceUID, new_uid()},
             {DCM_Modality, "RTDOSE"},
             {DCM_InstanceNumber, "1"},
             {DCM_SeriesDescription, "Simulated dose, for research"},
             {DCM_SliceThickness, decimals({gray.spacing_mm().z})},
             {DCM_NumberOfFrames, std::to_string(gray.size.z)},
             {DCM_GridFrameOffsetVector, decimals(offsets)},
             {DCM_DoseUnits, "GY"},
             {DCM_DoseType, "PHYSICAL"},
             {DCM_DoseSummationType, "PLAN"},
             {DCM_DoseComment, "Monte Carlo dose to the medium; not for clinical use"},
             {DCM_TissueHeterogeneityCorrection, "IMAGE"},
             {DCM_DoseGridScaling, put_pixels<std::uint32_t>(item, gray, 0, statistics_of(gray).max)}});
  item.putAndInsertTagKey(DCM_FrameIncrementPointer, DCM_GridFrameOffsetVector);
  // The standard asks every dose to name a plan, though an image has none.
  if (DcmItem* plan = nullptr; item.findOrCreateSequenceItem(DCM_ReferencedRTPlanSequence, plan).good())
    put(*plan, {{DCM_ReferencedSOPClassUID, UID_RTPlanStorage}, {DCM_ReferencedSOPInstanceUID, new_uid()}});
  save(object, files, file);
}

void RtWriter::write_projection(StagedFiles& files, const fs::path& file,
                                const Projection& projection) const {
  const auto& [image, source, isocentre, view, unit, is_attenuation] = projection;
  const Frame axes = image.direction();
  const Vec3 normal = cross(axes.x, axes.y);
  const Vec3 corner = image.origin_mm() - source;
  const Vec3 forward = normalized(image.centre_mm() - source);
  const ImageStatistics found = statistics_of(image);
  const std::string least = decimals({std::min(found.min, 0.0)});

  DcmFileFormat object;
  DcmDataset& item = *object.getDataset() = common_;
  put_plane(item, image, 16);
  put(item, {{DCM_SOPClassUID, UID_RTImageStorage},
             {DCM_SOPInstanceUID, new_uid()},
             {DCM_Modality, "RTIMAGE"},
             {DCM_InstanceNumber, std::to_string(view + 1)},
             {DCM_SeriesDescription, "Simulated projections, for research"},
             {DCM_ImageType, "DERIVED\\SECONDARY\\DRR"},
             {DCM_ConversionType, "WSD"},
             {DCM_RTImageLabel, fmt::format("View {}", view)},
             {DCM_RTImagePlane, "NORMAL"},
             {DCM_XRayImageReceptorAngle, ""},
             {DCM_PatientOrientation, ""},
             {DCM_RadiationMachineName, ""},
             {DCM_PrimaryDosimeterUnit, ""},
             {DCM_ImagePlanePixelSpacing, decimals({image.spacing_mm().y, image.spacing_mm().x})},
             {DCM_RTImagePosition, decimals({dot(corner, axes.x), -dot(corner, axes.y)})},
             {DCM_RTImageSID, decimals({std::abs(dot(corner, normal))})},
             {DCM_RadiationMachineSAD, decimals({dot(isocentre - source, forward)})},
             {DCM_ImageComments, fmt::format("Values in {}. Source at {:.9g} {:.9g} {:.9g} mm.", unit,
                                             source.x, source.y, source.z)},
             {DCM_PixelIntensityRelationship, is_attenuation ? "LOG" : "LIN"},
             {DCM_PixelIntensityRelationshipSign, is_attenuation ? "-1" : "1"},
             {DCM_RescaleType, "US"},
             {DCM_RescaleIntercept, least},
             {DCM_RescaleSlope, put_pixels<std::uint16_t>(item, image, std::stod(least), found.max)}});
  save(object, files, file);
}

}  // namespace skiagram::dicom
