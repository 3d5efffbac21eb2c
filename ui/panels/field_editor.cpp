#include "ui/panels/field_editor.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QToolButton>

#include "engine/core/errors.hpp"
#include "engine/io/project_file.hpp"
#include "engine/run/material_catalog.hpp"
#include "ui/panels/number_box.hpp"
#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {
namespace {

QHBoxLayout* row_in(QWidget* widget) {
  auto* row = new QHBoxLayout(widget);
  row->setContentsMargins({});
  row->setSpacing(3);
  return row;
}

class FlagEditor final : public FieldEditor {
 public:
  FlagEditor() {
    row_in(this)->addWidget(box_);
    setFocusProxy(box_);
    connect(box_, &QCheckBox::clicked, this, [this](bool checked) { Q_EMIT edited(checked); });
  }
  void show_value(const Value& value) override { box_->setChecked(std::get<bool>(value)); }

 private:
  QCheckBox* box_ = new QCheckBox;
};

class ChoiceEditor final : public FieldEditor {
 public:
  ChoiceEditor(const QStringList& choices, bool open) {
    row_in(this)->addWidget(box_);
    setFocusProxy(box_);
    box_->addItems(choices);
    box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    const auto commit = [this] { Q_EMIT edited(box_->currentText().trimmed().toStdString()); };
    connect(box_, &QComboBox::activated, this, commit);
    if (!open) return;
    box_->setEditable(true);
    box_->setInsertPolicy(QComboBox::NoInsert);
    box_->completer()->setFilterMode(Qt::MatchContains);
    box_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    connect(box_->lineEdit(), &QLineEdit::editingFinished, this, commit);
  }
  void show_value(const Value& value) override { box_->setCurrentText(qt(std::get<std::string>(value))); }

 private:
  QComboBox* box_ = new QComboBox;
};

// Text, file names, and lists as the project file writes them.
class TextEditor final : public FieldEditor {
 public:
  explicit TextEditor(const Field& field)
      : field_(field), is_list_(!std::holds_alternative<std::string>(field.get())) {
    QHBoxLayout* row = row_in(this);
    row->addWidget(line_);
    setFocusProxy(line_);
    line_->setMaxLength(1 << 24);
    connect(line_, &QLineEdit::editingFinished, this, [this] { commit(); });
    if (field.type == FieldType::fractions)
      line_->setPlaceholderText(field.unit().empty() ? "water = 90, I = 10" : "Al = 2.5, Cu = 0.1");
    if (field.type != FieldType::path) return;
    auto* browse = new QToolButton;
    browse->setIcon(icon("open"));
    browse->setToolTip("Choose a file");
    row->addWidget(browse);
    connect(browse, &QToolButton::clicked, this, [this] {
      const QString file = QFileDialog::getOpenFileName(this, "Choose a file", line_->text());
      if (!file.isEmpty()) Q_EMIT edited(file.toStdString());
    });
  }

  bool wide() const override { return is_list_ || field_.type == FieldType::path; }

  void show_value(const Value& value) override {
    QString text = qt(is_list_ ? format_value(value) : std::get<std::string>(value));
    if (is_list_) text = text.mid(1, text.size() - 2).simplified();
    if (is_list_ && text.endsWith(',')) text.chop(1);
    line_->setText(text);
    if (field_.type != FieldType::path) line_->setCursorPosition(0);
  }

 private:
  void commit() {
    if (!line_->isModified()) return;
    line_->setModified(false);
    const std::string text = line_->text().trimmed().toStdString();
    try {
      Q_EMIT edited(is_list_ || field_.type == FieldType::path ? parse_value(field_, text) : Value{text});
    } catch (const InputError& error) {
      Q_EMIT rejected(qt(error.problem().message));
    }
  }

  Field field_;
  bool is_list_;
  QLineEdit* line_ = new QLineEdit;
};

class LongTextEditor final : public FieldEditor {
 public:
  LongTextEditor() {
    row_in(this)->addWidget(box_);
    setFocusProxy(box_);
    box_->setTabChangesFocus(true);
    box_->setMinimumHeight(18 * fontMetrics().height());
    box_->installEventFilter(this);
  }

  bool wide() const override { return true; }

  void show_value(const Value& value) override {
    if (box_->toPlainText() != qt(std::get<std::string>(value)))
      box_->setPlainText(qt(std::get<std::string>(value)));
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::FocusOut && box_->document()->isModified())
      Q_EMIT edited(box_->toPlainText().toStdString());
    return false;
  }

 private:
  QPlainTextEdit* box_ = new QPlainTextEdit;
};

// One number, or a fixed few.
class NumbersEditor final : public FieldEditor {
 public:
  explicit NumbersEditor(const Field& field) : type_(field.type), is_list_(field.count > 0) {
    QHBoxLayout* row = row_in(this);
    for (std::size_t i = 0; i < std::max<std::size_t>(field.count, 1); ++i) {
      auto* box = boxes_.emplace_back(new NumberBox(field));
      row->addWidget(box);
      connect(box, &NumberBox::edited, this, [this] { Q_EMIT edited(value()); });
      connect(box, &NumberBox::rejected, this, &FieldEditor::rejected);
      connect(box, &NumberBox::drag_started, this, &FieldEditor::drag_started);
      connect(box, &NumberBox::drag_ended, this, &FieldEditor::drag_ended);
    }
    setFocusProxy(boxes_[0]);
  }

  bool wide() const override { return boxes_.size() > 2; }

  void show_value(const Value& value) override {
    const Numbers numbers = numbers_in(value);
    for (std::size_t i = 0; i < boxes_.size(); ++i) boxes_[i]->set_value(numbers[i]);
  }

 private:
  Value value() const {
    if (type_ == FieldType::integer) return static_cast<std::int64_t>(boxes_[0]->value());
    Numbers numbers;
    for (const NumberBox* box : boxes_) numbers.push_back(box->value());
    return is_list_ ? Value{numbers} : Value{numbers[0]};
  }

  FieldType type_;
  bool is_list_;
  std::vector<NumberBox*> boxes_;
};

}  // namespace

QStringList material_names(const Project& project) {
  QStringList names;
  for (const Material& material : project.materials) names << qt(material.name);
  for (const std::string& name : MaterialCatalog().known_names()) names << qt(name);
  names.removeDuplicates();
  return names;
}

FieldEditor* FieldEditor::create(const Field& field, const Project& project) {
  if (field.type == FieldType::flag) return new FlagEditor;
  if (field.is_long) return new LongTextEditor;
  if (field.type == FieldType::material) return new ChoiceEditor(material_names(project), true);
  if (field.type == FieldType::choice) {
    QStringList choices;
    for (const std::string& choice : field.choices) choices << qt(choice);
    return new ChoiceEditor(choices, false);
  }
  if (field.type == FieldType::number || field.type == FieldType::integer || field.count > 0)
    return new NumbersEditor(field);
  return new TextEditor(field);
}

}  // namespace skiagram::ui
