#include "trace/stream.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>
#include <utility>

#include "trace/fields.hpp"

namespace warplab {
namespace {

enum class EventTag : std::uint8_t { kFinding = 1, kUnsupported, kKernel, kApi, kEstimate };

// Numbers are base-128 varints; arrays hold differences, which keeps lane addresses short.
class EventWriter {
 public:
  template <std::integral T>
  void put(T number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
  }
  void put(double number) { put(std::bit_cast<std::uint64_t>(number)); }
  void put(Topic kind) { put(kind.text()); }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  template <class T, std::size_t kSize>
  void put(const std::array<T, kSize>& numbers) {
    T previous = 0;
    for (T number : numbers) put(static_cast<T>(number - std::exchange(previous, number)));
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <TraceRecord T>
  void put(const T& record) {
    for_each_field<T>([&](const char*, auto member) { put(record.*member); });
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class EventReader {
 public:
  explicit EventReader(std::string_view bytes) : rest_(bytes) {}

  bool good() const { return good_; }

  template <std::integral T>
  void get(T& number) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) {
        number = static_cast<T>(value);
        return;
      }
    }
    good_ = false;
  }
  void get(double& number) { number = std::bit_cast<double>(next<std::uint64_t>()); }
  void get(Topic& kind) {
    const auto named = Topic::named(next<std::string>());
    good_ = good_ && named;
    kind = named.value_or(kind);
  }
  void get(std::string& text) {
    const auto size = next<std::size_t>();
    good_ = good_ && size <= rest_.size();
    text = rest_.substr(0, size);
    rest_.remove_prefix(text.size());
  }
  template <class T, std::size_t kSize>
  void get(std::array<T, kSize>& numbers) {
    T previous = 0;
    for (T& number : numbers) number = previous += next<T>();
  }
  template <class T>
  void get(std::vector<T>& items) {
    for (auto left = next<std::size_t>(); left > 0 && good_; --left) get(items.emplace_back());
  }
  template <TraceRecord T>
  void get(T& record) {
    for_each_field<T>([&](const char*, auto member) { get(record.*member); });
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  std::string_view rest_;
  bool good_ = true;
};

std::string encode_tagged(EventTag tag, const auto& record) {
  EventWriter writer;
  writer.put(static_cast<std::uint8_t>(tag));
  writer.put(record);
  return writer.take();
}

template <class T>
void append_if_whole(EventReader& reader, std::vector<T>& records) {
  T record = reader.next<T>();
  if (reader.good()) records.push_back(std::move(record));
}

template <class T>
void keep_first_of_each(std::vector<T>& records, auto key_of) {
  std::set<decltype(key_of(T{}))> seen;
  std::erase_if(records, [&](const T& record) { return !seen.insert(key_of(record)).second; });
}

// A race is one mistake from whichever of its two lines it was noticed. Findings without a line
// have only their words to tell them apart.
auto identity_of_finding(const Finding& finding) {
  const SourceLine here{finding.file, finding.line};
  const SourceLine there = finding.kind == "race" ? finding.other : here;
  return std::tuple(finding.kind, std::min(here, there), std::max(here, there),
                    finding.line == 0 ? finding.message : "");
}

}  // namespace

std::string encode_event(const Finding& finding) {
  return encode_tagged(EventTag::kFinding, finding);
}

std::string encode_event(const Unsupported& unsupported) {
  return encode_tagged(EventTag::kUnsupported, unsupported);
}

std::string encode_event(const KernelRun& kernel) {
  return encode_tagged(EventTag::kKernel, kernel);
}

std::string encode_event(const ApiCounts& since_last_event) {
  return encode_tagged(EventTag::kApi, since_last_event);
}

std::string encode_event(const Estimate& estimate) {
  return encode_tagged(EventTag::kEstimate, estimate);
}

Trace read_trace(std::string_view stream) {
  Trace trace;
  std::vector<ApiCounts> api_events;
  std::vector<Estimate> estimates{1};
  EventReader reader(stream);
  while (reader.good()) {
    const auto tag = static_cast<EventTag>(reader.next<std::uint8_t>());
    if (tag == EventTag::kFinding) {
      append_if_whole(reader, trace.findings);
    } else if (tag == EventTag::kUnsupported) {
      append_if_whole(reader, trace.unsupported);
    } else if (tag == EventTag::kKernel) {
      append_if_whole(reader, trace.kernels);
    } else if (tag == EventTag::kApi) {
      append_if_whole(reader, api_events);
    } else if (tag == EventTag::kEstimate) {
      append_if_whole(reader, estimates);
    } else {
      break;
    }
  }
  for (const ApiCounts& counts : api_events) accumulate(trace.api, counts);
  trace.estimate = std::move(estimates.back());
  keep_first_of_each(trace.findings, identity_of_finding);
  keep_first_of_each(trace.unsupported, [](const Unsupported& item) {
    return std::tuple(item.feature, item.file, item.line);
  });
  return trace;
}

}  // namespace warplab
