#include "ui/panels/property_panel.hpp"

#include <utility>

#include <QFormLayout>
#include <QPushButton>

#include "engine/project/schema.hpp"
#include "ui/model/edits.hpp"
#include "ui/support/text.hpp"
#include "ui/support/widgets.hpp"

namespace skiagram::ui {
namespace {

QLabel* wrapped(const QString& text, const char* role) {
  QLabel* label = plain_label(text, role);
  label->setWordWrap(true);
  return label;
}

QString title_of(const Section& section) {
  static const std::map<std::string_view, QString> titles{
      {"", "Study"}, {"bodies", "Body"}, {"materials", "Material"}, {"meters", "Meter"}};
  const QString table = qt(section.table);
  return titles.contains(section.table) ? titles.at(section.table) : table.left(1).toUpper() + table.mid(1);
}

// A body's lists by label have a table of their own.
bool is_shown(const Section& section, const Field& field) {
  return field.applies && !(section.table == "bodies" && (field.key == "organs" || field.key == "materials" ||
                                                          field.key == "densities_g_cm3"));
}

}  // namespace

PropertyPanel::PropertyPanel(Document& document) : document_(&document) {
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(fontMetrics().averageCharWidth() * 40);
  connect(&document, &Document::changed, this, &PropertyPanel::refresh);
  connect(&document, &Document::selection_changed, this, &PropertyPanel::refresh);
}

void PropertyPanel::go_to(const std::string& key) {
  Project project = document_->project();
  for (const Section& section : sections(project)) {
    const auto field =
        std::ranges::find(section.fields, key, [&](const Field& f) { return section.path(f.key); });
    if (field == section.fields.end() && (key.empty() || key != section.path())) continue;
    document_->select(section.path());
    if (field != section.fields.end() && editors_.contains(field->key))
      editors_.find(field->key)->second->setFocus();
    return;
  }
}

void PropertyPanel::refresh() {
  Project project = document_->project();
  const Section section = section_at(project, document_->selection());
  std::string layout = section.path();
  for (const Field& field : section.fields) layout += field.applies ? '+' : '-';
  for (const Material& material : project.materials)
    layout += section.table == "materials" ? "" : material.name + '\n';
  if (std::exchange(layout_, layout) != layout) rebuild(section);
  for (const Field& field : section.fields) {
    if (is_shown(section, field)) editors_.find(field.key)->second->show_value(field.get());
  }
  rejection_->hide();
}

void PropertyPanel::rebuild(const Section& section) {
  // The old form may be in the middle of the signal that led here.
  for (const auto& [key, editor] : editors_) editor->disconnect(this);
  editors_.clear();
  if (QWidget* old = takeWidget()) old->deleteLater();

  auto* page = new QWidget;
  auto* form = new QFormLayout(page);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  form->addRow(wrapped(title_of(section), "title"));
  form->addRow(wrapped(qt(section.help), "hint"));
  for (const Field& field : section.fields) {
    if (field.applies && field.key == "organs") {
      auto* labels = new QPushButton("Organs and Materials of the Labels…");
      form->addRow(labels);
      connect(
          labels, &QPushButton::clicked, this,
          [this, body = section.index] { Q_EMIT labels_wanted(static_cast<std::size_t>(body)); },
          Qt::QueuedConnection);
    }
    if (!is_shown(section, field)) continue;
    FieldEditor* editor = make_editor(section, field);
    QLabel* label = plain_label(qt(field.label()) + (field.unit().empty() ? "" : ", " + qt(field.unit())));
    label->setToolTip(editor->toolTip());
    if (editor->wide()) {
      form->addRow(label);
      form->addRow(editor);
    } else {
      form->addRow(label, editor);
    }
  }
  rejection_ = wrapped({}, "");
  rejection_->setStyleSheet("color: " + kErrorColour.name());
  form->addRow(rejection_);
  setWidget(page);
}

FieldEditor* PropertyPanel::make_editor(const Section& section, const Field& field) {
  FieldEditor* editor = editors_[std::string(field.key)] = FieldEditor::create(field, document_->project());
  editor->setObjectName(qt(field.key));
  const bool is_numeric = field.range.high > field.range.low;
  editor->setToolTip(as_plain_html(field.help) +
                     (is_numeric ? as_plain_html("Give " + field.expectation() + ".") : QString()));
  connect(editor, &FieldEditor::drag_started, this, [this] { document_->begin_gesture(); });
  connect(editor, &FieldEditor::drag_ended, this, [this] { document_->end_gesture(); });
  connect(editor, &FieldEditor::rejected, this, [this, label = qt(field.label())](const QString& reason) {
    rejection_->setText(label + ": " + reason);
    rejection_->show();
  });
  connect(editor, &FieldEditor::edited, this,
          [this, path = section.path(), key = field.key](const Value& value) {
            set_field(*document_, path, key, value);
          });
  return editor;
}

}  // namespace skiagram::ui
