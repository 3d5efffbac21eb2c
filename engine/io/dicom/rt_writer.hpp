#pragma once

#include <dcmtk/dcmdata/dcdatset.h>

#include <filesystem>
#include <string>

#include "engine/image/image.hpp"
#include "engine/io/staged_files.hpp"

namespace skiagram::dicom {

// One new series in the study of a CT. These files are the only ones that carry its patient's identifiers.
class RtWriter {
 public:
  // With an empty name, the series has a study of its own and no patient. Throws InputError.
  explicit RtWriter(const std::filesystem::path& ct_slice);

  // `gray` is of floats, in the CT's coordinates.
  void write_dose(StagedFiles& files, const std::filesystem::path& file, Image gray) const;

  struct Projection {
    Image values;  // floats, with the detector's place
    Vec3 source;
    Vec3 isocentre;
    std::uint32_t view;
    std::string unit;
    bool is_attenuation;
  };

  // As an RT Image, whose rescale slope gives the values back.
  void write_projection(StagedFiles& files, const std::filesystem::path& file,
                        const Projection& projection) const;

 private:
  DcmDataset common_;
};

}  // namespace skiagram::dicom
