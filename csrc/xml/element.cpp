#include "xml/element.h"

#include <algorithm>
#include <bitset>

#include "base/scanner.h"

namespace tcsexam::xml {
namespace {

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Where a list has the name, or npos.
size_t place_among(std::string_view list, std::string_view name) {
  for (size_t at = list.find(name); at != list.npos; at = list.find(name, at + 1)) {
    const size_t end = at + name.size();
    const bool ends = end == list.size() || list[end] == ' ' || list[end] == '*';
    if (ends && (at == 0 || list[at - 1] == ' ')) return at;
  }
  return list.npos;
}

}  // namespace

void Element::allow_only(std::string_view child_names, std::string_view attributes) const {
  std::bitset<1024> seen;  // By the place in the list.
  for (const Element child : children()) {
    const size_t place = place_among(child_names, child.name());
    if (place == child_names.npos)
      child.fail("found the element ", quote(child.name()), ", which ", quote(name()),
                 " does not have");
    if (seen.test(place)) child.fail("found a second ", quote(child.name()), " in ", quote(name()));
    seen.set(place, !child_names.substr(place + child.name().size()).starts_with('*'));
  }
  const uint32_t end = tree_->nodes[node_ + 1].first_string - 1;
  for (uint32_t number = tree_->nodes[node_].first_string + 1; number < end; ++number) {
    const std::string_view pair = tree_->string(number);
    const std::string_view key = pair.substr(0, pair.find('='));
    if (place_among(attributes, key) != attributes.npos || key.starts_with("xmlns") ||
        key.find(':') != key.npos)
      continue;
    fail("found the attribute ", quote(key), ", which ", quote(name()), " does not have");
  }
}

void Element::require_name(std::string_view wanted) const {
  if (name() != wanted) fail("found the element ", quote(name()), ", wanted ", quote(wanted));
}

Value Element::text() const {
  return {trimmed(tree_->string(tree_->nodes[node_ + 1].first_string - 1)), *this, {}};
}

std::optional<Value> Element::find_attribute(std::string_view name) const {
  const uint32_t end = tree_->nodes[node_ + 1].first_string - 1;
  for (uint32_t number = tree_->nodes[node_].first_string + 1; number < end; ++number) {
    const std::string_view pair = tree_->string(number);
    if (pair.size() <= name.size() || pair[name.size()] != '=' || !pair.starts_with(name)) continue;
    return Value{trimmed(pair.substr(name.size() + 1)), *this, pair.substr(0, name.size())};
  }
  return std::nullopt;
}

Value Element::attribute(std::string_view wanted) const {
  const std::optional<Value> value = find_attribute(wanted);
  if (!value) fail(quote(name()), " lacks the attribute ", quote(wanted));
  return *value;
}

Children Element::children(std::string_view name) const {
  return {*tree_, node_ + 1, tree_->nodes[node_].end, name};
}

Children Element::children_in(std::string_view group, std::string_view name) const {
  const Children groups = children(group);
  return groups.empty() ? groups : (*groups).children(name);
}

std::optional<Element> Element::find_child(std::string_view name) const {
  const Children found = children(name);
  return found.empty() ? std::nullopt : std::optional(*found);
}

Element Element::child(std::string_view wanted) const {
  const Children found = children(wanted);
  if (found.empty()) fail(quote(name()), " lacks the element ", quote(wanted));
  return *found;
}

size_t Children::count() const {
  size_t count = 0;
  for (Children rest = *this; !rest.empty(); ++rest) ++count;
  return count;
}

int64_t Value::integer(int64_t least, int64_t most) const {
  const std::optional<Int128> number = parse_integer(letters);
  if (!number || *number < least || *number > most) {
    fail_wanting(concat("an integer from ", least, " to ", most));
  }
  return static_cast<int64_t>(*number);
}

size_t Value::choice(std::initializer_list<std::string_view> options) const {
  const auto found = std::ranges::find(options, letters);
  if (found != options.end()) return found - options.begin();
  std::string wanted;
  for (const std::string_view option : options) {
    wanted += concat(wanted.empty() ? "" : " or ", quote(option));
  }
  fail_wanting(wanted);
}

Value Value::take_part(char separator) {
  const size_t length = std::ranges::find(letters, separator) - letters.begin();
  const Value part{trimmed(letters.substr(0, length)), element, attribute};
  letters = trimmed(letters.substr(std::min(length + 1, letters.size())));
  return part;
}

void Value::fail_wanting(std::string_view wanted) const {
  const std::string place = attribute.empty() ? "" : concat(quote(attribute), " of ");
  element.fail("found ", quote(letters), " in ", place, quote(element.name()), ", wanted ", wanted);
}

}  // namespace tcsexam::xml
