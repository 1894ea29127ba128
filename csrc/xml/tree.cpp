// Expat's callbacks cannot stop it here, and no exception may pass through C. So the text is fed in
// pieces, and a callback only notes a failure, which is thrown once the piece is done.
//
// Entities are off because Expat never sees a document type that could define or import any. All
// that remains are character references and the five built-in names, which only shorten a text.
#include "xml/tree.h"

#include <algorithm>
#include <exception>
#include <memory>
#include <new>
#include <vector>

#include "base/error.h"
#include "xml/expat.h"

namespace tcsexam::xml {
namespace {

constexpr size_t kMaxBytes = 128 << 20;
constexpr size_t kMaxDepth = 256;
constexpr size_t kPieceBytes = 128 << 10;
// Expat scans an unfinished tag again for each piece, so their length must be limited.
constexpr size_t kMaxMarkupBytes = 4 << 20;
constexpr size_t kUsualElementBytes = 16;
constexpr size_t kUsualStringBytes = 8;
constexpr int kOutOfMemoryCode = 1;
constexpr std::string_view kBlanks = " \t\r\n";

struct Encoding {
  const char* name;
  size_t growth;  // The most bytes of UTF-8 that one of its bytes becomes.
};

constexpr Encoding kUtf8 = {"UTF-8", 1};
constexpr Encoding kLatin1 = {"ISO-8859-1", 2};

std::string_view from(std::string_view bytes, size_t position) {
  return bytes.substr(std::min(position, bytes.size()));
}

std::string_view after(std::string_view bytes, std::string_view mark) {
  return from(from(bytes, bytes.find(mark)), mark.size());
}

template <typename... Parts>
[[noreturn]] void fail_at(const Text& text, std::string_view place, const Parts&... parts) {
  reject(text.name(), ", line ", text.line_of(place.data()), ": ", parts...);
}

void require_plain_prolog(const Text& text, std::string_view rest) {
  // Expat would take a zero byte or a byte-order mark for UTF-16, and see another prolog than this.
  if (!rest.starts_with('<') || rest.data()[1] == '\0') {
    fail_at(text, rest, "found ", rest.empty() ? "nothing" : quote(rest), ", wanted XML");
  }
  while (rest.starts_with("<?") || rest.starts_with("<!--")) {
    rest = rest[1] == '?' ? after(rest.substr(2), "?>") : after(rest.substr(4), "-->");
    rest = from(rest, rest.find_first_not_of(kBlanks));
  }
  if (rest.starts_with("<!DOCTYPE") && !from(rest, rest.find_first_of("[\"'>")).starts_with('>')) {
    fail_at(text, rest, "a DOCTYPE with declarations or an external DTD is not allowed");
  }
}

// Any other declaration stands for UTF-8, since marked UTF-16 has been converted by now.
Encoding declared_encoding(std::string_view bytes) {
  const std::string_view declaration = bytes.substr(0, bytes.find('>'));
  const bool is_latin1 = bytes.starts_with("<?xml") && declaration.find("8859-1") != bytes.npos;
  return is_latin1 ? kLatin1 : kUtf8;
}

class Builder {
 public:
  // `bytes` is the document within `text`.
  Builder(const Text& text, std::string_view bytes, Encoding encoding)
      : bytes_(bytes),
        lines_before_(text.line_of(bytes.data()) - 1),
        parser_(expat_.create(encoding.name, nullptr, nullptr), expat_.destroy) {
    if (!parser_) throw std::bad_alloc();
    expat_.set_user_data(parser_.get(), this);
    expat_.set_element_handlers(parser_.get(), guarded<&Builder::open>, guarded<&Builder::close>);
    expat_.set_text_handler(parser_.get(), guarded<&Builder::add_text>);
    tree_.file_name = text.name();
    tree_.nodes.reserve(bytes.size() / kUsualElementBytes);
    tree_.string_starts.reserve(bytes.size() / kUsualStringBytes);
    tree_.letters.resize(encoding.growth * bytes.size());
    free_ = tree_.letters.data();
  }
  Builder(const Builder&) = delete;

  // Expat's error code, or 0.
  int feed(const Control& control) {
    size_t silent_bytes = 0;
    for (std::string_view rest = bytes_; !rest.empty(); control.poll()) {
      const std::string_view piece = rest.substr(0, kPieceBytes);
      rest.remove_prefix(piece.size());
      was_called_ = false;
      const bool passed = expat_.parse(parser_.get(), piece.data(), piece.size(), rest.empty());
      if (failure_) std::rethrow_exception(failure_);
      if (!passed) return expat_.error_code(parser_.get());
      silent_bytes = was_called_ ? 0 : silent_bytes + piece.size();
      if (silent_bytes > kMaxMarkupBytes) {
        fail("a tag or comment is longer than the limit of ", kMaxMarkupBytes, " bytes");
      }
    }
    return 0;
  }

  Tree finish(int error_code) {
    if (error_code == kOutOfMemoryCode) throw std::bad_alloc();
    if (error_code != 0) fail("malformed XML: ", expat_.error_text(error_code));
    tree_.nodes.push_back({static_cast<uint32_t>(tree_.string_starts.size()), 0, 0});
    start_string();
    return std::move(tree_);
  }

 private:
  template <auto kMethod, typename... Arguments>
  static void guarded(void* user, Arguments... arguments) noexcept {
    Builder& builder = *static_cast<Builder*>(user);
    builder.was_called_ = true;
    if (builder.failure_) return;
    try {
      (builder.*kMethod)(arguments...);
    } catch (...) {
      builder.failure_ = std::current_exception();
    }
  }

  uint32_t line() const { return lines_before_ + expat_.line(parser_.get()); }

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    reject(tree_.file_name, ", line ", line(), ": ", parts...);
  }

  void start_string() { tree_.string_starts.push_back(free_ - tree_.letters.data()); }

  void append(std::string_view letters) {
    const size_t room = tree_.letters.data() + tree_.letters.size() - free_;
    if (letters.size() > room) fail("the document grows as it is read");
    free_ = std::ranges::copy(letters, free_).out;
  }

  void add_string(const char* letters) {
    start_string();
    append(letters);
  }

  void open(const char* name, const char** attributes) {
    if (ancestors_.size() == kMaxDepth) fail("nested deeper than the limit of ", kMaxDepth);
    ancestors_.push_back(tree_.nodes.size());
    tree_.nodes.push_back({static_cast<uint32_t>(tree_.string_starts.size()), 0, line()});
    add_string(name);
    for (; *attributes != nullptr; attributes += 2) {
      add_string(attributes[0]);
      append("=");
      append(attributes[1]);
    }
    start_string();
    takes_text_ = true;
  }

  void close(const char*) {
    tree_.nodes[ancestors_.back()].end = tree_.nodes.size();
    ancestors_.pop_back();
    takes_text_ = false;
  }

  void add_text(const char* letters, int length) {
    if (!takes_text_) return;
    const bool is_empty = free_ == tree_.letters.data() + tree_.string_starts.back();
    const char* end = letters + length;
    append({is_empty ? std::find_if_not(letters, end, is_blank) : letters, end});
  }

  const Expat& expat_ = expat();
  std::string_view bytes_;
  size_t lines_before_;
  std::unique_ptr<Expat::Parser, void (*)(Expat::Parser*)> parser_;
  Tree tree_;
  char* free_;  // The end of the letters so far.
  std::vector<uint32_t> ancestors_;
  bool takes_text_ = false;  // Only the text before an element's first child is kept.
  bool was_called_ = false;
  std::exception_ptr failure_;
};

}  // namespace

Tree parse(const Text& text, const Control& control) {
  const std::string_view bytes = from(text.bytes(), text.bytes().find_first_not_of(kBlanks));
  if (bytes.size() > kMaxBytes) {
    reject(text.name(), ": larger than the limit of ", kMaxBytes, " bytes for XML");
  }
  require_plain_prolog(text, bytes);
  Builder builder(text, bytes, declared_encoding(bytes));
  return builder.finish(builder.feed(control));
}

}  // namespace tcsexam::xml
