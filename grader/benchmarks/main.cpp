// The program behind `warplab bench`, which checks its arguments:
//   warplab-bench BACKEND JSON_FILE [GROUP...]
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "benchmarks/row.hpp"
#include "harness/json.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace warplab {

WARPLAB_JSON(BenchmarkRow, what, peer, unit, ours, theirs, target, skipped)

namespace {

struct Group {
  std::string name;
  std::function<BenchmarkRows(const Backend&)> measure;
};

std::vector<Group> all_groups() {
  return {
      {"solutions", solution_rows},
      {"emulator", [](const Backend&) { return emulator_rows(); }},
      {"heavy", [](const Backend&) { return heavy_rows(); }},
      {"verdict", verdict_rows},
      {"class", classroom_rows},
  };
}

std::string quantity(double value, const std::string& unit) {
  if (unit == "s" && value < 0.01) return fmt::format("{:.1f} µs", value * 1e6);
  return fmt::format("{:.3g} {}", value, unit);
}

// False when the row misses its target.
bool print_row(const BenchmarkRow& row) {
  if (!row.skipped.empty()) {
    fmt::print("{:<52} skipped: {}\n", row.what, row.skipped);
    return true;
  }
  const bool met = row.ratio() >= row.target;
  fmt::print(
      "{:<52} {:>10}  {:<20} {:>10} {:>8.2f}×{}\n", row.what, quantity(row.ours, row.unit),
      row.peer, quantity(row.theirs, row.unit), row.ratio(),
      row.target > 0 ? fmt::format("  {} {:.3g}×", met ? "meets" : "MISSES", row.target) : "");
  return met;
}

int run_benchmarks(const Backend& backend, const std::string& json_file,
                   const std::vector<std::string>& wanted) {
  std::vector<Group> groups = all_groups();
  std::vector<std::string> names;
  names.reserve(groups.size());
  for (const Group& group : groups) names.push_back(group.name);
  for (const std::string& name : wanted) {
    if (std::count(names.begin(), names.end(), name) > 0) continue;
    throw std::runtime_error("there is no benchmark '" + name + "'. There are " +
                             join(names, ", "));
  }
  fmt::print("On {} with {} cores. A ratio above 1 means that ours is better.\n",
             backend.description(), usable_cores());
  nlohmann::json json{{"schema_version", 1},
                      {"backend", backend.description()},
                      {"cores", usable_cores()},
                      {"rows", nlohmann::json::array()}};
  std::fflush(stdout);
  bool all_met = true;
  for (const Group& group : groups) {
    if (!wanted.empty() && std::count(wanted.begin(), wanted.end(), group.name) == 0) continue;
    for (const BenchmarkRow& row : group.measure(backend)) {
      all_met &= print_row(row);
      json["rows"].push_back(row);
      if (row.skipped.empty()) json["rows"].back()["ratio"] = row.ratio();
    }
    std::fflush(stdout);
    if (!json_file.empty()) write_file(json_file, json_text(json, 1) + "\n");
  }
  return all_met ? 0 : 1;
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::runtime_error("run this through `warplab bench`");
    return warplab::run_benchmarks(warplab::choose_backend(argv[1]), argv[2],
                                   {argv + 3, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "warplab: {}\n", error.what());
    return 2;
  }
}
