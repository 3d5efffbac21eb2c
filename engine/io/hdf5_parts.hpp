#pragma once

#include <functional>
#include <highfive/highfive.hpp>

#include "engine/photon/image_readout.hpp"
#include "engine/photon/scene.hpp"

// What writing, reading and rescaling a result share.
namespace skiagram::hdf5 {

inline constexpr const char* kEnergyUnit = "keV per source photon";

template <class Values>
void write_values(HighFive::File& file, const std::string& path, const Values& values,
                  const std::string& unit) {
  file.createDataSet(path, values).createAttribute("unit", unit);
}

void write_estimates(HighFive::File& file, const std::string& path, const std::vector<Estimate>& estimates,
                     const std::string& unit);

std::vector<Estimate> read_estimates(const HighFive::File& file, const std::string& path);

// Of an array of three dimensions: its size, and slices `first` onwards, which it must have.
Index3 size_of(const HighFive::File& file, const std::string& path);
std::vector<float> read_slices(const HighFive::File& file, const std::string& path, std::size_t first,
                               Index3 size);

// "image/" for the whole signal, and "image/bin1/" onwards for energy bins.
std::string layer_group(std::uint32_t layer);

// One view of an image.
struct Plane {
  std::string path;
  std::vector<float> values;
  std::string unit;
  std::size_t bin_columns = 0;  // if it is coarser than the pixels
};

// The first view to be written makes room for all.
void write_view(HighFive::File& file, const Project& project, std::size_t slot,
                const std::vector<Plane>& planes);

// The parts that depend on the exposure: its figures, and a view's signal and corrected image.
void write_exposure(HighFive::File& file, const Scene& scene);
std::vector<Plane> signal_planes(const Scene& scene,
                                 const std::function<std::vector<float>(ImageRequest)>& develop);
void remove_scaled_parts(HighFive::File& file, const Project& project);

}  // namespace skiagram::hdf5
