#include "ui/panels/problem_list.hpp"

#include <utility>

#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {

ProblemList::ProblemList(Document& document, Simulation& simulation) {
  setWordWrap(true);
  setSpacing(2);
  connect(this, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
    if (const QVariant missing = item->data(Qt::UserRole + 1); missing.isValid()) {
      Q_EMIT file_missing(to_path(missing.toString()));
    } else {
      Q_EMIT key_chosen(item->data(Qt::UserRole).toString().toStdString());
    }
  });
  connect(&simulation, &Simulation::status_changed, this, [this, &document, &simulation] {
    std::vector<Problem> problems = simulation.status().problems;
    std::ranges::copy(document.file_warnings(), std::back_inserter(problems));
    show_problems(problems);
  });
}

void ProblemList::show_problems(const std::vector<Problem>& problems) {
  QStringList texts;
  for (const Problem& problem : problems) texts << qt(problem.text());
  if (std::exchange(shown_, texts) == texts) return;
  clear();
  bool has_error = false;
  for (const Problem& problem : problems) {
    const bool is_error = problem.severity == Severity::error;
    has_error = has_error || is_error;
    auto* item = new QListWidgetItem(is_error ? icon("error", kErrorColour) : icon("warning", kWarningColour),
                                     qt(problem.text()), this);
    item->setData(Qt::UserRole, qt(problem.key));
    std::error_code ignored;
    if (problem.file.empty() || std::filesystem::exists(problem.file, ignored)) continue;
    item->setText(item->text() + " Click here to find it.");
    item->setData(Qt::UserRole + 1, qt(problem.file.string()));
  }
  if (problems.empty()) (new QListWidgetItem("No problems.", this))->setFlags(Qt::NoItemFlags);
  Q_EMIT counts_changed(static_cast<int>(problems.size()), has_error);
}

}  // namespace skiagram::ui
