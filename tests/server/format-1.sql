-- Jobs as the first release stores them. Never change this file: later releases must read it.
CREATE TABLE jobs (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL,
    request TEXT NOT NULL, created TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'queued',
    graded INTEGER NOT NULL DEFAULT 0, starts INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT 'null', result TEXT NOT NULL DEFAULT 'null');
CREATE INDEX jobs_by_state ON jobs (state, owner);
INSERT INTO jobs VALUES (1, 'done', 'ann',
    '{"task":"toy","set":"public","time_limit":300.0,"submission":"solver","digest":"0"}',
    '2026-12-25T15:00:00+00:00', 'done', 1, 1, 'null',
    '{"baseline_score":1.5,"reward":1.0,"reward_clipped":1.0,"provisional":false,"feedback":"",
      "build_log":"","warnings":[],"unofficial":[],"flags":[],
      "protection":{"mode":"none","layers":[],"memory":"sampled","cgroup":null,"landlock_abi":null},
      "records":[{"instance":"a","status":"ok","value":10,"reason":"","exact":null,"baseline":20,
        "best_known":10,"baseline_score":1.5,"limit_s":300.0,"wall_s":0.01,"cpu_s":0.01,
        "peak_mb":1.0,"exit_code":0,"signal":null,"stderr":""}]}');
INSERT INTO jobs VALUES (2, 'fatal', 'ann',
    '{"task":"toy","set":"public","time_limit":300.0,"submission":"solver","digest":"0"}',
    '2026-12-25T15:00:01+00:00', 'running', 0, 5, 'null', 'null');
PRAGMA user_version = 1;
