#pragma once

#include <QString>
#include <filesystem>
#include <string>
#include <string_view>

namespace skiagram::ui {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text);
}
inline std::filesystem::path to_path(const QString& text) {
  return text.toStdString();
}

// For tooltips and other places where Qt would read a user's text as HTML.
inline QString as_plain_html(std::string_view text) {
  return "<p>" + qt(text).toHtmlEscaped() + "</p>";
}

}  // namespace skiagram::ui
