#include "engine/analysis/exposure_report.hpp"

namespace skiagram {

std::vector<Figure> exposure_figures(const Scene& scene) {
  if (!scene.is_scaled()) return {};
  const ExposureFigures& exposure = scene.exposure;
  std::vector<Figure> figures{{"photons", "Source photons", {exposure.photons}, ""}};
  if (exposure.mas) figures.push_back({"mas", "Tube charge", {*exposure.mas}, "mAs"});
  if (exposure.air_kerma_mgy > 0)
    figures.push_back({"air_kerma_mgy", "Air kerma at the point", {exposure.air_kerma_mgy}, "mGy"});
  figures.push_back({"kap_gy_cm2", "Kerma-area product", {exposure.kap_gy_cm2}, "Gy cm2"});
  if (const auto& ctdi = exposure.ctdi) {
    // These are stated for one rotation.
    const double share = 1 / rotations(scene.project.scan);
    figures.push_back({"ctdi_100_centre_mgy", "CTDI100, centre", ctdi->centre_mgy * share, "mGy"});
    figures.push_back({"ctdi_100_periphery_mgy", "CTDI100, periphery", ctdi->periphery_mgy * share, "mGy"});
    figures.push_back({"ctdi_free_in_air_mgy", "CTDI100, free in air", ctdi->free_in_air_mgy * share, "mGy"});
    figures.push_back({"ctdi_w_mgy", "CTDIw", ctdi->weighted_mgy * share, "mGy"});
    figures.push_back({"ctdi_vol_mgy", "CTDIvol", ctdi->volume_mgy, "mGy"});
  }
  return figures;
}

}  // namespace skiagram
