#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPushButton>

#include "ui/support/widgets.hpp"

namespace skiagram::ui {

// Rows of labelled fields above OK and Cancel.
class FormDialog : public QDialog {
 public:
  FormDialog(QWidget* parent, const QString& title, const QString& introduction = {}) : QDialog(parent) {
    setWindowTitle(title);
    auto* column = new QVBoxLayout(this);
    column->addLayout(form, 1);
    column->addWidget(buttons);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    // Or Enter would cancel a dialog whose OK starts disabled.
    ok()->setDefault(true);
    if (!introduction.isEmpty()) add_text(introduction);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  }

  QLabel* add_text(const QString& text, const char* role = "") {
    QLabel* label = plain_label(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(48 * fontMetrics().averageCharWidth());
    form->addRow(label);
    return label;
  }

  // The field is named after its label.
  template <class Widget>
  Widget* add(const QString& label, Widget* field) {
    field->setObjectName(label.section(',', 0, 0));
    form->addRow(label, field);
    if (first_field_ == nullptr) first_field_ = field;
    return field;
  }

  QDoubleSpinBox* add_number(const QString& label, double value, double low, double high, int decimals) {
    auto* box = add(label, new QDoubleSpinBox);
    box->setDecimals(decimals);
    box->setRange(low, high);
    box->setValue(value);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    return box;
  }

  QPushButton* ok() const { return buttons->button(QDialogButtonBox::Ok); }
  bool ask() {
    if (focusWidget() == nullptr && first_field_ != nullptr) first_field_->setFocus();
    return exec() == QDialog::Accepted;
  }

  QFormLayout* form = new QFormLayout;
  QDialogButtonBox* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

 private:
  QWidget* first_field_ = nullptr;
};

}  // namespace skiagram::ui
