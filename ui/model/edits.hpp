#pragma once

#include <string>

#include "engine/project/field.hpp"
#include "ui/model/document.hpp"

// The edits that menus and panels share.
namespace skiagram::ui {

// What File > New gives: a tube and a detector, set up to answer quickly.
Project new_project();

// Sets one field, and keeps what depends on it in step.
void set_field(Document& document, const std::string& section, std::string_view key, const Value& value);

// Each gets a name that is free, and is selected.
void add_body(Document& document, Body body);
void add_material(Document& document, Material material);
void add_meter(Document& document, MeterShape shape);

Body new_solid(BodyShape shape);
Body new_phantom(PhantomKind kind);

// These act on the selected body, material or meter.
void duplicate_selected(Document& document);
void delete_selected(Document& document);
void move_selected(Document& document, int places);

}  // namespace skiagram::ui
