#pragma once

#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QRectF>
#include <map>

#include "ui/image/image_texture.hpp"
#include "ui/support/colour_map.hpp"

namespace skiagram::ui {

// Draws float textures through a colour map. Its OpenGL context must be current for every call.
class ImageRenderer : protected QOpenGLFunctions {
 public:
  ImageRenderer();

  void clear();

  // `target` is where the whole image lies and `clip` what may be drawn, in a viewport of `size`.
  void draw(ImageTexture& texture, const QRectF& target, const QRectF& clip, QSizeF size,
            const Shading& shading, float brightness);

 private:
  QOpenGLTexture& colours(ColourMap map);

  QOpenGLShaderProgram program_;
  QOpenGLVertexArrayObject vertices_;
  std::map<ColourMap, std::unique_ptr<QOpenGLTexture>> colour_maps_;
};

}  // namespace skiagram::ui
