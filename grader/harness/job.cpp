#include "harness/job.hpp"

#include "harness/json.hpp"

namespace warplab {

WARPLAB_JSON(Command, arguments, environment, directory)
WARPLAB_JSON(Job, task, cases, only, worker, modules, later_parts, emulated, checks_host_code,
             confined, seed, call_seconds, threads)
WARPLAB_JSON(CaseResult, name, part, outcome, reason)
WARPLAB_JSON(Verdict, cases, now_running, to_time_again, failures, findings, unsupported,
             typical_call, timings, chart, pointers, notes, review, machine_fault, interrupted)

std::string job_to_json(const Job& job) { return json_text(job); }
Job job_from_json(const std::string& text) { return nlohmann::json::parse(text); }
std::string verdict_to_json(const Verdict& verdict) { return json_text(verdict); }
Verdict verdict_from_json(const std::string& text) { return nlohmann::json::parse(text); }

}  // namespace warplab
