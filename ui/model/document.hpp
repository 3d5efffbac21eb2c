#pragma once

#include <QObject>
#include <QUndoStack>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "engine/io/study.hpp"

namespace skiagram {
class StoredResult;
}

namespace skiagram::ui {

// The open project, its undo history and what is selected. Every edit goes through here.
class Document : public QObject {
  Q_OBJECT

 public:
  Document();

  const Project& project() const { return project_; }
  QUndoStack& history() { return history_; }
  bool modified() const { return !history_.isClean(); }

  // Where the project came from, which may be a deck, a result or an example; empty for a new one.
  const std::filesystem::path& source() const { return source_; }
  bool can_save_in_place() const { return in_place_; }
  const std::vector<Problem>& file_warnings() const { return file_warnings_; }

  // Those that any body has had since the project was opened, which undo may need.
  const std::set<std::filesystem::path>& used_files() const { return used_files_; }

  // The result that the project was opened from, until the first edit.
  const std::shared_ptr<const StoredResult>& stored_result() const { return stored_; }

  void load(Study study, std::shared_ptr<const StoredResult> stored = nullptr);
  void load_copy(Study study);
  void mark_saved(const std::filesystem::path& file);

  template <class Change>
  void edit(const QString& name, Change change) {
    Project next = project_;
    change(next);
    replace(name, std::move(next));
  }

  // The edits between these are one step of undo. They must leave the voxels alone.
  void begin_gesture() { gesture_ = ++gestures_; }
  void end_gesture() { gesture_ = 0; }

  // A table of the project, such as "source" or "bodies[2]".
  const std::string& selection() const { return selection_; }
  void select(const std::string& section);
  void select(std::string_view table, std::size_t index);
  std::optional<std::size_t> selected_in(std::string_view table) const;

  // Of those that are shown and that suit, the selected body or else the topmost.
  std::optional<std::size_t> chosen_body(const std::function<bool(const Body&)>& suits) const;

 Q_SIGNALS:
  void loaded();
  void changed();
  void file_state_changed();
  void selection_changed();

 private:
  class Edit;

  void replace(const QString& name, Project next);
  void set_project(Project project);
  void note_files();

  Project project_;
  std::filesystem::path source_;
  std::set<std::filesystem::path> used_files_;
  bool in_place_ = false;
  std::vector<Problem> file_warnings_;
  std::shared_ptr<const StoredResult> stored_;
  std::string selection_ = "source";
  int gestures_ = 0;
  int gesture_ = 0;
  QUndoStack history_;
};

// Such as 2, for "bodies" and "bodies[2].size_mm".
std::optional<std::size_t> index_in(std::string_view table, const std::string& path);

}  // namespace skiagram::ui
