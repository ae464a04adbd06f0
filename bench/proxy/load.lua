-- wrk's script; load.js says what its arguments mean.
local threads = {}
function setup(thread) table.insert(threads, thread) end

function init(args)
  headers = { Host = args[1] }
  if args[2] ~= "" then headers["Subpage-Profile"] = args[2] end
  has, lacks, least, most, pause = args[3], args[4], tonumber(args[5]), tonumber(args[6]), tonumber(args[7])
  paths, sent, wrong = { unpack(args, 8) }, 0, 0
  if pause == 0 then delay = nil end
end

function delay() return math.random(2 * pause) end

function request()
  sent = sent + 1
  return wrk.format("GET", (paths[sent % #paths + 1]:gsub("{n}", sent)), headers)
end

function response(status, _, body)
  local right = status == 200 and #body >= least and #body <= most and body:find(has, 1, true)
  if not right or (lacks ~= "" and body:find(lacks, 1, true)) then wrong = wrong + 1 end
end

function done(summary, latency)
  local failed = summary.errors
  local errors = failed.connect + failed.read + failed.write + failed.timeout + threads[1]:get("wrong")
  print(string.format('{"requests":%d,"errors":%d,"p50":%f,"p99":%f}',
    summary.requests, errors, latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
