#include "ui/window/file_actions.hpp"

#include <QFileDialog>
#include <QMessageBox>

#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {

void show_failure(QWidget* parent, const QString& title, const std::exception& error) {
  QMessageBox box(QMessageBox::Warning, title, error.what(), QMessageBox::Ok, parent);
  box.setTextFormat(Qt::PlainText);
  box.exec();
}

FileActions::FileActions(Document& document, QWidget* window)
    : QObject(window), document_(&document), window_(window) {}

void FileActions::populate(QMenu* menu, QToolBar* bar) {
  bar->addAction(menu->addAction(icon("open"), "&Open…", QKeySequence::Open, this, [this] {
    open(QFileDialog::getOpenFileName(window_, "Open", qt(document_->source().parent_path().string()),
                                      "Projects and MC-GPU decks (*.toml *.in);;All files (*)"));
  }));
  bar->addAction(menu->addAction(icon("save"), "&Save", QKeySequence::Save, this, [this] { save(); }));
  menu->addAction("Save &As…", QKeySequence("Ctrl+Shift+S"), this, [this] { save_as(); });
}

void FileActions::open(const QString& file) {
  if (file.isEmpty() || !may_discard()) return;
  try {
    const std::filesystem::path path = std::filesystem::absolute(to_path(file));
    document_->load(open_study(path, path.parent_path()));
  } catch (const std::exception& error) {
    show_failure(window_, "Cannot open the file", error);
  }
}

bool FileActions::may_discard() {
  if (!document_->modified()) return true;
  const auto answer = QMessageBox::question(window_, "Unsaved changes", "Save the changes to this project?",
                                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                                            QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileActions::save() {
  return document_->can_save_in_place() ? save_to(document_->source()) : save_as();
}

bool FileActions::save_as() {
  std::filesystem::path suggested = document_->source().empty() ? "untitled" : document_->source();
  QFileDialog dialog(window_, "Save the project", qt(suggested.replace_extension(".toml").string()),
                     "Projects (*.toml)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("toml");
  return dialog.exec() == QDialog::Accepted && save_to(to_path(dialog.selectedFiles().front()));
}

bool FileActions::save_to(const std::filesystem::path& file) {
  try {
    document_->save(file);
    return true;
  } catch (const std::exception& error) {
    show_failure(window_, "Cannot save the project", error);
    return false;
  }
}

}  // namespace skiagram::ui
