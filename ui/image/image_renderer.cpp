#include "ui/image/image_renderer.hpp"

#include <QImage>
#include <QVector4D>
#include <cmath>

#include "ui/support/theme.hpp"

namespace skiagram::ui {
namespace {

constexpr const char* kVertexShader = R"(#version 330 core
uniform vec4 screen;  // left, bottom, right and top
uniform vec4 part;    // the same in the image
out vec2 place;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  place = mix(part.xy, part.zw, corner);
  gl_Position = vec4(mix(screen.xy, screen.zw, corner), 0, 1);
})";

// A screen pixel shows the mean of the detector pixels that it covers, so a small view is not noisier than
// the data.
constexpr const char* kFragmentShader = R"(#version 330 core
uniform sampler2D image;
uniform sampler2D colours;
uniform bool logarithmic;
uniform vec2 range;
uniform float brightness;
in vec2 place;
out vec4 colour;
void main() {
  vec2 footprint = fwidth(place);
  ivec2 taps = ivec2(clamp(round(footprint * vec2(textureSize(image, 0))), 1.0, 6.0));
  float sum = 0;
  for (int y = 0; y < taps.y; ++y) {
    for (int x = 0; x < taps.x; ++x) sum += textureLod(image, place + ((vec2(x, y) + 0.5) / vec2(taps) - 0.5) * footprint, 0).r;
  }
  float value = sum / float(taps.x * taps.y);
  float level = ((logarithmic ? log(max(value, 1e-37)) : value) - range.x) / (range.y - range.x);
  colour = vec4(texture(colours, vec2(level, 0.5)).rgb * brightness, 1);
})";

}  // namespace

ImageRenderer::ImageRenderer() {
  initializeOpenGLFunctions();
  // These are compiled when the program is first bound, or else taken from Qt's cache on the disk.
  program_.addCacheableShaderFromSourceCode(QOpenGLShader::Vertex, kVertexShader);
  program_.addCacheableShaderFromSourceCode(QOpenGLShader::Fragment, kFragmentShader);
  vertices_.create();
}

void ImageRenderer::clear() {
  glClearColor(kCanvas.redF(), kCanvas.greenF(), kCanvas.blueF(), 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void ImageRenderer::draw(ImageTexture& texture, const QRectF& target, const QRectF& clip, QSizeF size,
                         const Shading& shading, float brightness) {
  const QRectF shown = target & clip;
  if (shown.isEmpty()) return;
  const auto within = [&shown](const QRectF& whole) {
    return QVector4D(static_cast<float>((shown.left() - whole.left()) / whole.width()),
                     static_cast<float>((whole.bottom() - shown.bottom()) / whole.height()),
                     static_cast<float>((shown.right() - whole.left()) / whole.width()),
                     static_cast<float>((whole.bottom() - shown.top()) / whole.height()));
  };
  const auto [low, high] = shading.range.high > shading.range.low ? shading.range : DisplayRange{1, 2};
  colours(shading.map).bind(1);
  texture.bind(0);
  program_.bind();
  program_.setUniformValue("screen", within({{}, size}) * 2 - QVector4D(1, 1, 1, 1));
  program_.setUniformValue("part", within(target));
  program_.setUniformValue("image", 0);
  program_.setUniformValue("colours", 1);
  program_.setUniformValue("logarithmic", shading.logarithmic ? 1 : 0);
  program_.setUniformValue(
      "range", shading.logarithmic ? QVector2D(std::log(low), std::log(high)) : QVector2D(low, high));
  program_.setUniformValue("brightness", brightness);
  const QOpenGLVertexArrayObject::Binder bound(&vertices_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  program_.release();
}

QOpenGLTexture& ImageRenderer::colours(ColourMap map) {
  std::unique_ptr<QOpenGLTexture>& texture = colour_maps_[map];
  if (!texture) {
    QImage strip(256, 1, QImage::Format_RGBA8888);
    for (int i = 0; i < strip.width(); ++i) strip.setPixelColor(i, 0, colour_at(map, i / 255.0));
    texture = std::make_unique<QOpenGLTexture>(strip, QOpenGLTexture::DontGenerateMipMaps);
    texture->setMinMagFilters(QOpenGLTexture::Linear, QOpenGLTexture::Linear);
    texture->setWrapMode(QOpenGLTexture::ClampToEdge);
  }
  return *texture;
}

}  // namespace skiagram::ui
