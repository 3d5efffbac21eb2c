#include "engine/io/dicom/structure_set.hpp"

#include <fmt/format.h>

#include <map>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/dicom/tags.hpp"

namespace skiagram::dicom {

std::vector<Structure> read_structures(const std::filesystem::path& file,
                                       const std::string& frame_of_reference) {
  DcmFileFormat parsed;
  require_loaded(parsed, file);
  DcmDataset& dataset = *parsed.getDataset();
  if (const std::string modality = Tags(dataset).text(DCM_Modality); modality != "RTSTRUCT")
    throw InputError::in_file(
        file, 0,
        fmt::format("The modality is {}. For organs, name an RTSTRUCT file or a volume of labels.",
                    in_quotes(modality)));
  dataset.convertToUTF8();

  std::map<std::optional<double>, Tags> headings;
  for (DcmItem* item : items_of(dataset, DCM_StructureSetROISequence))
    headings.emplace(Tags(*item).number(DCM_ROINumber), Tags(*item));
  std::vector<Structure> structures;
  for (DcmItem* item : items_of(dataset, DCM_ROIContourSequence)) {
    const auto heading = headings.find(Tags(*item).number(DCM_ReferencedROINumber));
    if (heading == headings.end()) continue;
    Structure structure{heading->second.text(DCM_ROIName)};
    if (structure.name.empty()) structure.name = "Structure " + heading->second.text(DCM_ROINumber);
    for (DcmItem* contour : items_of(*item, DCM_ContourSequence)) {
      const Tags tags(*contour);
      const std::vector<double> numbers = tags.numbers(DCM_ContourData);
      if (!tags.text(DCM_ContourGeometricType).starts_with("CLOSED") || numbers.size() < 9) continue;
      std::vector<Vec3>& points = structure.contours.emplace_back();
      for (std::size_t i = 0; i + 2 < numbers.size(); i += 3)
        points.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    }
    if (structure.contours.empty()) continue;
    const std::string own_frame = heading->second.text(DCM_ReferencedFrameOfReferenceUID);
    if (!own_frame.empty() && !frame_of_reference.empty() && own_frame != frame_of_reference)
      throw InputError::in_file(file, 0,
                                fmt::format("{} was drawn in another frame of reference than the CT's. "
                                            "Choose the structure set of this series.",
                                            in_quotes(structure.name)));
    structures.push_back(std::move(structure));
  }
  if (structures.empty())
    throw InputError::in_file(file, 0,
                              "The structure set has no closed contours. Choose one that outlines organs.");
  return structures;
}

}  // namespace skiagram::dicom
