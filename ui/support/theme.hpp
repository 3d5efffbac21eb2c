#pragma once

#include <QColor>
#include <QIcon>
#include <cstdint>

namespace skiagram::ui {

enum class Theme : std::uint8_t { dark, light };

// Call before the QApplication exists.
void configure_opengl();

// Names the application for its settings, and applies the remembered theme.
void configure_application();

void apply_theme(Theme theme);
Theme current_theme();

// From resources/icons. With no colour given, it follows the theme's text.
QIcon icon(const QString& name, QColor colour = {});

// Pictures stay on a dark ground in both themes, as radiographs are read.
inline constexpr QColor kCanvas{16, 18, 22};
inline constexpr QColor kCanvasText{214, 219, 226};
inline constexpr QColor kBeamColour{245, 185, 66};
inline constexpr QColor kAccent{62, 139, 219};
inline constexpr QColor kWarningColour{214, 146, 22};
inline constexpr QColor kErrorColour{226, 82, 74};

}  // namespace skiagram::ui
