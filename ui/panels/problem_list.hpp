#pragma once

#include <QListWidget>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// What `skiagram check` would find, kept up to date with every edit.
class ProblemList : public QListWidget {
  Q_OBJECT

 public:
  ProblemList(Document& document, Simulation& simulation);

 Q_SIGNALS:
  void key_chosen(const std::string& key);
  void file_missing(const std::filesystem::path& file);
  void counts_changed(int problems, bool has_error);

 private:
  void show_problems(const std::vector<Problem>& problems, const Project& project);

  QStringList shown_{"nothing yet"};
};

}  // namespace skiagram::ui
