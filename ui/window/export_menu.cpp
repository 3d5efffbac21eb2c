#include <QBuffer>

#include "engine/io/staged_files.hpp"
#include "ui/image/image_panel.hpp"
#include "ui/plots/plot.hpp"
#include "ui/scene/scene_panel.hpp"
#include "ui/slices/slices_panel.hpp"
#include "ui/support/long_task.hpp"
#include "ui/window/file_actions.hpp"
#include "ui/window/menus.hpp"

namespace skiagram::ui {
namespace {

template <class Write>
void export_as(FileActions& files, QWidget* parent, const char* ending, Write write) {
  if (const auto file = files.ask_where_to_save("Export", ending))
    run_long_task(parent, "Exporting", [&](const Proceed&) { write(*file); });
}

void export_picture(FileActions& files, QWidget* view) {
  export_as(files, view, ".png", [picture = view->grab().toImage()](const std::filesystem::path& file) {
    QBuffer bytes;
    picture.save(&bytes, "PNG");
    write_atomically(file, {bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
  });
}

}  // namespace

void fill_export_menu(QMenu* menu, Workspace& workspace, FileActions& files) {
  QAction* tiff = menu->addAction("Image Values as TIFF…", menu, [&] {
    export_as(files, &workspace, ".tif",
              [image = workspace.image->view().picture().image](const std::filesystem::path& file) {
                write_float_tiff(file, image->values.download(), image->view.columns, image->view.column_mm(),
                                 image->view.row_mm());
              });
  });
  QAction* csv = menu->addAction("", menu, [&] {
    export_as(files, &workspace, ".csv",
              [table = dynamic_cast<Tabular&>(*workspace.tabs->currentWidget()).table()](
                  const std::filesystem::path& file) { write_atomically(file, format_csv(table)); });
  });
  menu->addSeparator();
  menu->addAction("Image as PNG…", menu, [&] { export_picture(files, &workspace.image->view()); });
  menu->addAction("Scene as PNG…", menu, [&] { export_picture(files, &workspace.scene->view()); });
  menu->addAction("Slices as PNG…", menu, [&] { export_picture(files, workspace.slices); });
  QAction* png = menu->addAction("", menu, [&] { export_picture(files, workspace.tabs->currentWidget()); });
  menu->addAction("Window as PNG…", menu, [&] { export_picture(files, workspace.window()); });

  QObject::connect(menu, &QMenu::aboutToShow, menu, [=, &workspace] {
    const QString tab = workspace.tabs->tabText(workspace.tabs->currentIndex()).section(' ', 0, 0);
    csv->setText(tab + " Tab as CSV…");
    csv->setEnabled(dynamic_cast<Tabular*>(workspace.tabs->currentWidget()) != nullptr);
    png->setText(tab + " Tab as PNG…");
    tiff->setEnabled(workspace.image->view().picture().image && workspace.image->view().is_current());
  });
}

}  // namespace skiagram::ui
