// Reads a parsed document, and rejects with file, line, what was found and what was wanted.
// An Element or a Value must not outlive its Tree.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "xml/tree.h"

namespace tcsexam::xml {

class Children;
struct Value;

class Element {
 public:
  // By default the root.
  explicit Element(const Tree& tree, uint32_t node = 0) : tree_(&tree), node_(node) {}

  std::string_view name() const { return tree_->string(tree_->nodes[node_].first_string); }
  uint32_t line() const { return tree_->nodes[node_].line; }
  void require_name(std::string_view wanted) const;

  // Rejects a child or an attribute that is not listed, since it may be misspelt or state a rule.
  // The names are separated by blanks. That of a child ends in * if there may be several.
  void allow_only(std::string_view children, std::string_view attributes = {}) const;

  // The text before the first child.
  Value text() const;

  std::optional<Value> find_attribute(std::string_view name) const;
  Value attribute(std::string_view name) const;

  // The children of this name, or all of them.
  Children children(std::string_view name = {}) const;
  // Those of the first child named `group`, if there is one.
  Children children_in(std::string_view group, std::string_view name = {}) const;

  // The first child of this name.
  std::optional<Element> find_child(std::string_view name) const;
  Element child(std::string_view name) const;

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    reject(tree_->file_name, ", line ", line(), ": ", parts...);
  }

 private:
  const Tree* tree_;
  uint32_t node_;
};

// An element's text or the value of an attribute, or a part of either, without outer blanks.
struct Value {
  std::string_view letters;
  Element element;
  std::string_view attribute;  // Empty for text.

  bool operator==(std::string_view other) const { return letters == other; }

  int64_t integer(int64_t least, int64_t most) const;
  // The position of this value among `options`.
  size_t choice(std::initializer_list<std::string_view> options) const;
  // Removes what comes before the first `separator`, or else everything, and returns it.
  Value take_part(char separator);

  [[noreturn]] void fail_wanting(std::string_view wanted) const;
};

// A range of sibling elements, which is its own iterator.
class Children {
 public:
  struct End {};

  Children(const Tree& tree, uint32_t first, uint32_t end, std::string_view name)
      : tree_(&tree), node_(first), end_(end), name_(name) {
    skip_others();
  }

  Children begin() const { return *this; }
  End end() const { return {}; }
  bool empty() const { return node_ == end_; }
  size_t count() const;
  bool operator==(End) const { return empty(); }
  Element operator*() const { return Element(*tree_, node_); }
  void operator++() {
    node_ = tree_->nodes[node_].end;
    skip_others();
  }

 private:
  void skip_others() {
    while (!empty() && !name_.empty() && (**this).name() != name_) node_ = tree_->nodes[node_].end;
  }

  const Tree* tree_;
  uint32_t node_;
  uint32_t end_;
  std::string_view name_;
};

}  // namespace tcsexam::xml
