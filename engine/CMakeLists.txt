find_package(CUDAToolkit REQUIRED)
find_package(DCMTK REQUIRED CONFIG)
find_package(embree 4 REQUIRED)
find_package(fmt REQUIRED)
find_package(HighFive REQUIRED)
find_package(ITK 5.4 REQUIRED COMPONENTS ITKGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOTIFF ITKNIFTI)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(TIFF REQUIRED)
find_package(toml11 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(HARU hpdf REQUIRED)
find_file(REPORT_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu REQUIRED)
find_library(XRAYLIB xrl REQUIRED)
find_path(XRAYLIB_HEADERS xraylib.h PATH_SUFFIXES xraylib REQUIRED)

set(library ${PROJECT_SOURCE_DIR}/resources/materials.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library})
file(READ ${library} MATERIAL_LIBRARY)
set(preset ${PROJECT_SOURCE_DIR}/resources/presets/ct.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset})
file(READ ${preset} CT_PRESET)
configure_file(run/material_library.hpp.in run/material_library.hpp @ONLY)
configure_file(run/ct_preset.hpp.in run/ct_preset.hpp @ONLY)
set_source_files_properties(io/export/pdf_pages.cpp PROPERTIES COMPILE_DEFINITIONS SKIAGRAM_REPORT_FONT="${REPORT_FONT}")
configure_file(core/version.hpp.in core/version.hpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(skiagram_engine STATIC ${sources})
target_include_directories(skiagram_engine PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(skiagram_engine SYSTEM PUBLIC ${XRAYLIB_HEADERS})
target_include_directories(skiagram_engine SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(skiagram_engine
  PUBLIC CUDA::cudart_static fmt::fmt TBB::tbb ${XRAYLIB}
  PRIVATE HighFive::HighFive nlohmann_json::nlohmann_json PNG::PNG TIFF::TIFF toml11::toml11 ZLIB::ZLIB
          DCMTK::dcmdata embree ${HARU} ${ITK_LIBRARIES})

# Each thread has its own stream, so that the window's copies never wait for the worker's kernels.
target_compile_definitions(skiagram_engine PUBLIC CUDA_API_PER_THREAD_DEFAULT_STREAM)
# Division and square roots are right to two units in the last place, far below any cross section's error.
target_compile_options(skiagram_engine PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--prec-div=false;--prec-sqrt=false;--ftz=true;-lineinfo;-Wno-deprecated-gpu-targets>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>")
