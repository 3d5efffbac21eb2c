#include "ui/import/scan_dialog.hpp"

#include <QComboBox>
#include <QLineEdit>

#include "engine/project/field.hpp"
#include "engine/run/patient_scan.hpp"
#include "ui/support/form_dialog.hpp"

namespace skiagram::ui {
namespace {

struct Question {
  const char* label;
  std::optional<double> Acquisition::* answer;
  Range range;
};

constexpr std::array<Question, 4> kQuestions{{{"Voltage, kV", &Acquisition::kv, {20, 300}},
                                              {"Collimation, mm", &Acquisition::collimation_mm, {0.1, 400}},
                                              {"Pitch", &Acquisition::pitch, {0.01, 10}},
                                              {"CTDIvol, mGy", &Acquisition::ctdi_vol_mgy, {1e-6, 1e6}}}};

// What was answered last time is better than the tags.
Acquisition starting_answers(const Project& project, const LoadedBody& loaded) {
  Acquisition known = acquisition_of(loaded);
  const Scan& scan = project.scan;
  const Exposure& exposure = project.exposure;
  if (scan.path != ScanPath::helix || exposure.scale != ExposureScale::ctdi_vol ||
      exposure.collimation_mm == 0 || scan.step_deg == 0)
    return known;
  known.kv = project.source.kv;
  known.collimation_mm = exposure.collimation_mm;
  known.pitch = std::abs(360 * scan.feed_mm / scan.step_deg) / exposure.collimation_mm;
  // Unless it may have been the tags' for another stretch.
  if (known.doses.empty()) known.ctdi_vol_mgy = exposure.ctdi_vol_mgy;
  known.ctdi_phantom = exposure.ctdi_phantom;
  return known;
}

QString currents_text(const Acquisition& scan) {
  if (scan.currents.empty()) return "The current is taken as constant.";
  const auto [low, high] = std::ranges::minmax(scan.currents, {}, &Acquisition::Current::ma);
  return low.ma == high.ma
             ? QString("The tags give a constant %1 mA.").arg(low.ma)
             : QString("The current follows the slices' tags, from %1 to %2 mA.").arg(low.ma).arg(high.ma);
}

}  // namespace

std::optional<Project> ask_for_ct_scan(QWidget* parent, const Project& project, std::size_t body,
                                       const LoadedBody& loaded) {
  Acquisition scan = starting_answers(project, loaded);
  FormDialog dialog(parent, "Helical CT scan",
                    "What the CT's tags say is filled in. Take the rest from the scanner's dose report. "
                    "Collimation is that of all rows together.");
  std::vector<QLineEdit*> lines;
  for (const Question& question : kQuestions) {
    const std::optional<double> known = scan.*question.answer;
    QLineEdit* line = lines.emplace_back(
        dialog.add(question.label, new QLineEdit(known ? QString::number(*known, 'g', 5) : "")));
    line->setPlaceholderText("not in the tags");
    if (!known && dialog.focusWidget() == nullptr) line->setFocus();
  }
  auto* phantom = dialog.add("CTDI phantom", new QComboBox);
  phantom->addItems({"320 mm, for a body", "160 mm, for a head", "160 mm, for a child's trunk"});
  phantom->setPlaceholderText("not in the tags");
  phantom->setCurrentIndex(scan.ctdi_phantom ? static_cast<int>(*scan.ctdi_phantom) : -1);
  const auto [low, high] = extent_along_scan_mm(project.bodies[body], loaded);
  const QDoubleSpinBox* from = dialog.add_number("From, mm", low, low - 1, high, 1);
  const QDoubleSpinBox* to = dialog.add_number("To, mm", high, low, high + 1, 1);
  dialog.add_text("These count from the body's centre towards the head. " + currents_text(scan) +
                      " What else is assumed goes into the study's notes and its report.",
                  "hint");
  dialog.ok()->setText("Run the Scan");

  // The tags' CTDIvol follows the stretch, until the user gives one.
  const auto tagged = [&] {
    const std::optional<double> mgy =
        tagged_ctdi_vol_mgy(project.bodies[body], loaded, {from->value(), to->value()});
    return mgy ? QString::number(*mgy, 'g', 5) : "";
  };
  QString offered = tagged();
  for (const QDoubleSpinBox* end : {from, to}) {
    QObject::connect(end, &QDoubleSpinBox::valueChanged, &dialog, [&] {
      if (lines.back()->text() == offered) lines.back()->setText(offered = tagged());
    });
  }

  const auto read_answers = [&] {
    bool is_complete = phantom->currentIndex() >= 0 && from->value() < to->value();
    for (std::size_t i = 0; const auto& [label, answer, range] : kQuestions) {
      const double value = lines[i]->text().replace(',', '.').toDouble();
      const bool is_valid = value >= range.low && value <= range.high;
      lines[i++]->setStyleSheet(is_valid ? "" : "border: 1px solid " + kWarningColour.name());
      scan.*answer = value;
      is_complete = is_complete && is_valid;
    }
    dialog.ok()->setEnabled(is_complete);
  };
  for (const QLineEdit* line : dialog.findChildren<QLineEdit*>())
    QObject::connect(line, &QLineEdit::textChanged, &dialog, read_answers);
  QObject::connect(phantom, &QComboBox::currentIndexChanged, &dialog, read_answers);
  read_answers();
  if (!dialog.ask()) return std::nullopt;
  scan.ctdi_phantom = static_cast<CtdiPhantom>(phantom->currentIndex());
  return with_ct_scan(project, body, loaded, scan, {from->value(), to->value()});
}

}  // namespace skiagram::ui
