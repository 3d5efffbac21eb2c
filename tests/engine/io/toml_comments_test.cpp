#include "engine/io/toml_comments.hpp"

#include "engine/io/input_file.hpp"
#include "engine/io/project_file.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

TEST(TomlComments, StayWithTheirKeysAndTables) {
  EXPECT_EQ(with_comments_of(R"(# About the file.

title = "No # comment" # Beside.
run.seed = 4 # Dotted.

# Apart.

  # Indented.
[ source ] # On a header.
"weights" = [
  1, # Inside.
  2,
] # After.
note = '''
# Text, ''''
energy_kev = 60 # Gone.
# The end.)",
                             R"(title = "New"

[source]
weights = [
  3,
]

[run]
seed = 5
)"),
            R"(# About the file.

title = "New"  # Beside.

# Apart.

# Indented.
# energy_kev: Gone.
[source]  # On a header.
# Inside.
weights = [
  3,
]  # After.

[run]
seed = 5  # Dotted.
# The end.
)");
}

TEST(TomlComments, FollowBodiesThatAreMovedRenamedOrDeleted) {
  const auto body = [](const std::string& name, const std::string& comment = "") {
    return "[[bodies]]\nname = \"" + name + "\"" + comment + "\n";
  };
  EXPECT_EQ(with_comments_of(body("a", " # A") + body("b", " # B") + body("c", " # C") + body("d", " # D"),
                             body("c") + body("renamed") + body("a")),
            body("c", "  # C") + body("renamed", "  # B") + body("a", "  # A"));
}

TEST(TomlComments, EveryExampleKeepsItsOwnThroughRepeatedSaves) {
  for (const auto& entry : std::filesystem::directory_iterator("examples")) {
    if (entry.path().extension() != ".toml") continue;
    const std::string original = read_text(entry.path(), 1 << 20);
    const std::string fresh = format_project(parse_project(original, entry.path()).project, "examples");
    const std::string saved = with_comments_of(original, fresh);
    EXPECT_EQ(std::ranges::count(saved, '#'), std::ranges::count(original, '#')) << entry.path();
    EXPECT_EQ(with_comments_of(saved, fresh), saved);
  }
}

TEST(TomlComments, NoOriginalCanChangeTheProject) {
  const std::string original = read_text("examples/chest.toml", 1 << 20);
  const Project project = parse_project(original, "p.toml").project;
  constexpr std::string_view kMarks = "#\"'\\[]{}=.\n\r\x01\xFF";
  Random random(1, 0, 0);
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = original.substr(0, random.word() % original.size() + 1);
    for (int i = 0; i < 6; ++i)
      damaged[random.word() % damaged.size()] = kMarks[random.word() % kMarks.size()];
    const ScratchFolder folder;
    save_project(project, folder.path() / "p.toml", damaged);
    ASSERT_TRUE(open_study(folder.path() / "p.toml", "").project == project) << damaged;
  }
}

}  // namespace
}  // namespace skiagram
