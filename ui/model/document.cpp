#include "ui/model/document.hpp"

#include "engine/io/project_file.hpp"
#include "engine/project/schema.hpp"

namespace skiagram::ui {

class Document::Edit final : public QUndoCommand {
 public:
  Edit(Document& document, const QString& name, Project after)
      : QUndoCommand(name),
        document_(&document),
        gesture_(document.gesture_),
        before_(document.project_),
        after_(std::move(after)) {}

  int id() const override { return gesture_ != 0 ? gesture_ : -1; }
  void undo() override { document_->set_project(before_); }
  void redo() override { document_->set_project(after_); }

  bool mergeWith(const QUndoCommand* next) override {
    after_ = static_cast<const Edit*>(next)->after_;
    setObsolete(after_ == before_);
    return true;
  }

 private:
  Document* document_;
  int gesture_;
  Project before_;
  Project after_;
};

Document::Document() {
  connect(&history_, &QUndoStack::cleanChanged, this, &Document::file_state_changed);
}

void Document::load(Study study) {
  history_.clear();
  project_ = std::move(study.project);
  source_ = study.file;
  in_place_ = !study.deck && !study.file.empty();
  file_warnings_ = std::move(study.warnings);
  selection_ = "source";
  Q_EMIT loaded();
  Q_EMIT changed();
  Q_EMIT selection_changed();
  Q_EMIT file_state_changed();
}

void Document::save(const std::filesystem::path& file) {
  save_project(project_, file);
  source_ = file;
  in_place_ = true;
  history_.setClean();
  Q_EMIT file_state_changed();
}

void Document::select(const std::string& section) {
  if (section == selection_) return;
  selection_ = section;
  Q_EMIT selection_changed();
}

void Document::replace(const QString& name, Project next) {
  if (next != project_) history_.push(new Edit(*this, name, std::move(next)));
}

void Document::set_project(Project project) {
  project_ = std::move(project);
  const std::string selected = selection_;
  try {
    section_at(project_, selection_);
  } catch (const InputError&) {
    selection_ = "source";
  }
  Q_EMIT changed();
  if (selection_ != selected) Q_EMIT selection_changed();
}

}  // namespace skiagram::ui
