#pragma once

#include <QWidget>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// Brings users' volumes, meshes and lists of events in. Each is read in full first, so that a failure or a
// cancel leaves the open project as it was.
class Importer {
 public:
  Importer(Document& document, Simulation& simulation, QWidget* window)
      : document_(&document), simulation_(&simulation), window_(window) {}

  // As a new project with its radiograph, once `may_discard` agrees; or as the organs of the open CT, if that
  // is what the file holds.
  void open(const std::filesystem::path& file, const std::function<bool()>& may_discard);
  void add_to_project(const std::filesystem::path& file);

  // The rest act on the selected body, or else the topmost that suits.
  std::optional<std::size_t> ct_body() const;
  std::optional<std::size_t> scannable_body() const;
  void add_organs(const std::filesystem::path& file);
  void edit_labels(std::size_t body);
  void set_up_ct_scan();
  void set_up_skin_dose(const std::filesystem::path& events);

 private:
  struct Imported {
    Body body;
    std::shared_ptr<const LoadedBody> loaded;
    bool is_grey = false;  // values that are no CT numbers, and need a curve of their own
  };

  std::optional<Imported> read(const std::filesystem::path& file);
  bool choose_series(Body& body);
  bool ask_for_spacing(Body& body);
  std::optional<Imported> read_mesh_body(Body body);
  std::optional<Imported> ask_what_it_holds(Imported volume);
  std::shared_ptr<const LoadedBody> load(const Body& body);
  bool read_with_progress(const std::function<void(const ReadWatcher&)>& work);

  Document* document_;
  Simulation* simulation_;
  QWidget* window_;
};

}  // namespace skiagram::ui
