# Every sentence that the site, the reports and the site's errors show, in ICU MessageFormat.
# CONTRIBUTING.md says how to add a message or a language.

language:
  name: English
  locale: en

punctuation:
  comma: ", "
  clause: ", "
  between: " to "
  semicolon: "; "
  fullStop: .
  sentences: "{first} {second}"
  quoted: “{text}”

kinds:
  skill: skill
  tool: tool
  agent: agent
  prompt: prompt

dimensions:
  frequency:
    label: Frequency
    rule: "Calls that did not fail in the last 7 days: 1, 3, 6 and 11 give 3, 6, 8 and 10. A tool counts only a 10"
  success:
    label: Success
    rule: 10 × the success rate
  satisfaction:
    label: Satisfaction
    rule: 2 × the mean rating; needs 3 ratings
  performance:
    label: Performance
    rule: "Mean duration in the last 7 days: under 1, 2, 4 and 10 × the target gives 10, 8, 6 and 4"
  maintenance:
    label: Maintenance
    rule: Updated within 30, 60 and 90 days gives 10, 8 and 6. A tool counts only a 10

rewardTemplates:
  success: 1 if the run succeeded, 0 if it failed.
  user_rating: A rating that the run carries as a metric.
  prediction_accuracy: 1 / (1 + |predicted − actual|). The actual value may come later, as a reward or as a metric.
  roi: (value − cost) / cost, for a run that has both.
  latency: 1 within the budget; beyond it, the budget divided by the duration.
  cost: 1 within the budget; beyond it, the budget divided by the cost.
  blend: The weighted mean of other rewards, each scaled from 0 (worst) to 1 (best), once the run has all.
  judge: A language model grades a sample of runs or sessions. The rubric is your own words, or grounded, task_done or user_not_frustrated.

# Reports, and the sentences that the API and the site share. They are plain text, never markup.

# Reasons, without a full stop.
findings:
  failedLately: "{failures, number} of the last {calls, plural, one {# call} other {# calls}} failed"
  failedInDays: "{failures, number} of {calls, plural, one {# call} other {# calls}} in the last {days, plural, =1 {day} other {# days}} failed"
  againstBefore: ", against {rate, percent} before"
  cause: "; {majority, select, true {most say} other {the commonest error}}: {cause}"
  someFailures: "{failed} ({rate, percent})"
  recovering: The last {calls, plural, one {# call} other {# calls}} succeeded, so it may have recovered
  failedInRuns: " in {runs, plural, one {# run} other {# runs}}"
  recovered: "It has recovered: its last {calls, plural, one {# call} other {# calls}} went well"
  routineFailures: Non-zero exits are routine for a shell, and it is not clearly worse than its own past
  slow: "{calls, plural, one {# call} other {# calls}} in the last 7 days took {mean, duration} on average, against {isTarget, select, true {a target of {expected, duration}} other {{expected, duration} before}}"
  lowRating: Rated {mean, score} of 5 over {ratings, plural, one {# rating} other {# ratings}}
  lowUse: Only {calls, plural, one {# call} other {# calls}} in the last 7 days
  unused: No calls in the last {days, plural, =1 {day} other {# days}}; {lastUse}
  neverUsed: never used
  lastUsed: last used on {day} (UTC)
  stale: Not updated for {days, plural, one {# day} other {# days}}
  tooLittleData: "{calls, plural, one {# call} other {# calls}}, with {outcomes, plural, one {# known outcome} other {# known outcomes}} and {ratings, plural, one {# rating} other {# ratings}}; a score needs 5 of either"
  lowScore: Its health is {score, score} of 10
  experimentWinner: In experiment {experiment}, {version} beat {incumbent} on {reward} by {lift}
  measuredCandidate: It scored {score, figure} against {baseline, figure} for version {parent} on {tasks, plural, one {# unseen example} other {# unseen examples}} (gain {gain})
  untestedCandidate: It revises version {parent}, and is untested
  reasoning: ". Reasoning: {reasoning}"
  cheaperWinner: "In experiment {experiment}, {version} was as good as {incumbent}, and {saving, percent} cheaper: its {reward} differed by {lift}"
  harmlessFailures: All {runs, number} recent runs in which it failed still succeeded, so it may only be turning down invalid requests

frontMatterFaults:
  no_front_matter: SKILL.md does not start with front matter between two --- lines
  not_closed: The front matter has no closing --- line
  invalid_yaml: 'The front matter is not valid YAML; most often a value that holds ": " needs quotes'
  no_name: The front matter has no name
  invalid_name: The name is not 1 to 64 lowercase letters, digits and single hyphens
  name_unlike_folder: The name differs from the folder's
  no_description: The front matter has no description, so an agent cannot tell when to use the skill
  long_description: The description is longer than 1,024 characters
  description_cut: 'The description ends at " #", which starts a comment in YAML. Put it in quotes'
  long_compatibility: The compatibility field is longer than 500 characters

proposals:
  titles:
    low_success: Fix the failures of {subject}
    missingSkill: Create {subject}, or stop asking for it
    overall_low: Review {subject} as a whole
    poor_performance: Speed up {subject}
    outdated: Check that {subject} is up to date
    front_matter: Mend the front matter of {subject}
    low_usage: Review or archive {subject}
    paused_experiment: Look into the paused experiment on {subject}
    promote_version: Promote {named, select, true {{version}} other {the winning version}} of {subject}
    prompt_candidate: Try {named, select, true {version {version}} other {a new version}} of {subject}
    reward_pattern: "{subject}: {advice}"
    transfer: Have {to} use {subject} as {from} does
    cheaper_choice: "{subject}: {advice}, to pay {saving, percent} less for a success"
  actions:
    sendErrors: Repeat a failed call and fix its cause. Send the error text with failed calls to see the causes here.
    createSkill: The agent asks for it, but it is not installed. Create or install it, or remove its name from the instructions that mention it.
    findTheBreak: Check what changed when the failures began (its version, a key, a quota, a service it calls), starting from the commonest error.
    seeIssues: Its page groups the errors by cause, and leads to the runs of the calls that have one.
    review: Take its weak points in the order given, then decide whether to repair, rewrite or replace it.
    meetTarget: Time its steps, then cache or trim the slowest. If the target is unrealistic, register a higher target_ms.
    findTheSlowdown: Check what changed in the last week (its inputs, its version, a service it calls). If the new speed is expected, register a target_ms.
    update: Check its instructions, commands and dependencies against what they describe, and update it.
    mendFrontMatter: Correct its SKILL.md, then run agentvitals scan again.
    archive: If it is still wanted, make its description say when to use it. If not, archive it so that it stops taking up context.
    promote: "{warned, select, true {Weigh the gain against the warning. } other {}}Applying this proposal promotes the version; a rollback undoes that."
    restartExperiment: Its arms cannot be compared fairly. Stop it, and start a new one.
    tryCandidate: Read the diff. Applying this starts an experiment with it. If you dismiss it, the next candidate learns from that.
    tryPattern: Try the change on part of the traffic, and compare {reward}. {examples}
    tryCheaper: Test it on part of the traffic with agentvitals experiment start --goal cheaper. A version can name its model in its config.

fixes:
  summary: "{verdict}: {measure} was {before} before, and {since}."
  verdicts:
    helped: It helped
    no_change: No clear change
    worse: It got worse
    too_early: Too early to tell
  measures:
    failure_rate: the failure rate
    duration_ms: the typical duration
    satisfaction: the mean rating
    calls_a_day: use
    reward: the mean
  ofReward: "{measure} {reward}"
  callsADay: "{calls, figure} calls a day"
  knownBefore: "{value}"
  unknownBefore: unknown
  since:
    failure_rate: "{value} over {count, plural, one {# call} other {# calls}} since"
    duration_ms: "{value} over {count, plural, one {# call} other {# calls}} since"
    satisfaction: "{value} over {count, plural, one {# rating} other {# ratings}} since"
    calls_a_day: "{value} over {count, plural, one {# day} other {# days}} since"
    reward: "{value} over {count, plural, one {# reward} other {# rewards}} since"
  noDataSince: there is no data since
  noLaterDay: there is no data from a later day

# {what} is a command or a tool, in code marks.
issues:
  titles:
    failure: "{what} fails{hasError, select, true {: {error}} other {}}"
    missing_command: "{what} needs a program that is not found{hasError, select, true {: {error}} other {}}"
    missing_module: "{what} cannot load a package that is not installed or not built{hasError, select, true {: {error}} other {}}"
    missing_variable: "{what} needs an environment variable that is not set{hasError, select, true {: {error}} other {}}"
    lost_options: "{what} is given its options after `--`, where the test runner ignores them"
    bad_quoting: "Commands are quoted wrongly, and the shell stops at them{hasError, select, true {: {error}} other {}}"
    bad_option: "{what} is given an option that it does not have{hasError, select, true {: {error}} other {}}"
    bad_argument: "{what} is called with wrong arguments{hasError, select, true {: {error}} other {}}"
    unmatched_glob: "Commands stop at a pattern that matches no file{hasError, select, true {: {error}} other {}}"
    missing_path: "The agent asks for {hasName, select, true {`{name}` and other paths} other {files and folders}} that do not exist"
    missing_skill_file: "The agent looks for the files of the skill {what} in the wrong place"
    wrong_folder: "Commands fail because an earlier `cd` left the shell in another folder{hasError, select, true {: {error}} other {}}"
    blocked_wait: The agent tries to wait with `sleep`, which its shell tool does not allow
    sandboxed: "{what} fails, probably because of the agent's sandbox"
    stale_build: "{what} loads a build that is out of date{hasError, select, true {: {error}} other {}}"
    old_node: "{what} runs with a Node.js that is too old{hasError, select, true {: {error}} other {}}"
    lost_connection: "{what} keeps losing its connection{hasError, select, true {: {error}} other {}}"
    ignored_path: The agent tries to commit files that git ignores
    large_file: "{what} is asked for files that are too large to read whole"
    folder_read: "{what} is given a folder, and opens only files"
    unread_edit: "{what} fails because the file was not read first, or not lately"
    stale_edit: "{what} fails because the file changed after it was read"
    missed_edit: "{what} does not find the text that it is to change"
    ambiguous_edit: "{what} finds the text that it is to change in several places"
    failing_hook: "{hasAction, select, true {The {subject} hook {what}} other {A {hasSeveral, select, true {hook} other {{subject} hook}}}} fails{hasError, select, true {: {error}} other {}}"
    red_check: "{what} is red{staysRed, select, true {, most often on the test “{name}”} other {}}"
    type_error: "{what} is red on type errors{staysRed, select, true {, most often on {name}} other {}}"
    slow_test: "Tests of {what} run past their time limit{hasError, select, true {: {error}} other {}}"
    broken_rule: "{isCommit, select, true {A hook stops {what}} other {{what} is red}} on {hasFix, select, true {the same lint rules again and again} other {lint rules}}"
    unformatted: Checks fail because the changed files were not formatted
    blocked_commit: "A hook stops {what}"
    refusal: "{what} keeps being refused"
    blocked_action: "A hook or a permission rule keeps blocking {what}{hasSeveral, select, true { and other calls} other {}}{hasError, select, true {: {error}} other {}}"
    steering: The person keeps stopping edits and commands to steer the agent
    correction: "The person keeps saying{hasQuote, select, true {: “{quote}”} other { the same correction}}"
    reminder: "The person keeps having to ask for the same step{hasQuote, select, true {: “{quote}”} other {}}"
    missing_skill: "The skill {what} is asked for, and does not exist"
    missing_tool: The agent calls tools or sub-agents that do not exist
    typed_skill: "The skill {what} is typed by hand, and the agent never picks it"
    rejected_skill: "The skill {what} is often followed by a refusal or an interruption"
    unused_skills: "{count, plural, one {# skill is} other {# skills are}} listed in every request and never used"
    unused_servers: "{count, plural, one {# MCP server is} other {# MCP servers are}} listed in every request and never used"
    crash: "Runs of {subject} crash{hasError, select, true {: {error}} other {}}"
    step_limit: "Runs of {subject} hit the step limit"
    loop: "Runs loop on {what}"
    streak: "Runs may loop on {what}, which they call many times in a row"
    no_answer: "Runs of {subject} end with no answer"
    model_claim: "A model that read runs of {subject} found{hasName, select, true {: {name}} other { a mistake that recurs}}"
    cache_rebuild: After a pause the prompt cache has expired, and the whole context is paid for again
    large_context: Requests carry over 200,000 tokens of context
    reread: The same files are read many times in one turn, whole or a piece at a time
    polling: The agent asks again and again whether a job has ended
    slow_action: "{what} {hasSeveral, select, true {and the like are} other {is}} slow"
    slow_hook: "{hasAction, select, true {The {subject} hook {what}} other {A {subject} hook}} is slow"
  reach: "In {atLeast, select, true {at least } other {}}{sessions, number} of {total, plural, one {# session} other {# sessions}}"
  reachInRuns: "In {sessions, number} of {total, plural, one {# run} other {# runs}}"
  reachInSample: "In {runs, plural, one {# run} other {# runs}} of the sample that it read"
  forExample: "For example: {reason}"
  ofProject: "{reach} of {project}"
  calls: "{count, plural, one {# call} other {# calls}}"
  requests: "{count, plural, one {# request} other {# requests}}"
  figures: "{reach}: {figures}"
  shareOfCost: "{share, percent} of the bill"
  shareOfTime: "{share, percent} of the time"
  tokens: "about {tokens, number} tokens in each request"
  segment: "Nearly all are in {segment}"
  workedInstead: "After {tried}, {worked} worked next in {sessions, number}"
  workedFirst: "It went through after {worked} in {sessions, number}"
  commonest: "Most often{sampled, plural, =0 {} other {, in its newest # runs}}: {names}"
  counted: "{name} ({sessions, number}{isFirst, select, true { sessions} other {}})"
  stale: "The command before it was most often {names}"
  unused: "The longest: {names}"
  answeredAnyway: "{count, plural, one {# run} other {# runs}} gave an answer all the same"
  said: "They said: {quotes}"
  plugins: "Nothing of these plugins was called: {names}"
  stopped: "It was last seen on {day} (UTC), {sessions, number} sessions ago"
  staysRed: "The same one fails in {sessions, number} sessions, so it is probably broken or flaky. Mend it, or tell the agent to expect it"
  remedies:
    correction: Say it once in the agent's instructions, in your own words
    reminder: If it should happen unasked, say when in the agent's instructions. Otherwise make it a skill
    steering: Where a reason would hold next time too, put it in the agent's instructions
    blocked_action: If that is meant, say in the agent's instructions what to do instead. If not, allow it in the settings
    missing_skill_file: Correct the path where the skill or its sub-agents name it
    slow_test: Raise the limit of these tests, or make them faster
    failing_hook: Mend it or remove it in the agent's settings
    slow_hook: The agent waits for it each time, unless it is marked to run in the background
    slow_action: "A slow call takes {each} on average{runsHooks, select, true {. If its hooks take that long, have them check only what has changed} other {{hasFix, select, true {} other {. If the agent needs only a part of it while it works, name a narrower command in its instructions}}}}"
    typed_skill: If the agent should pick it, say in its description when to use it
    unused_skills: "{agent, select, claude {Turn plugins off with `/plugin`, and hide other skills with `skillOverrides` in settings.json} codex {Turn off the plugins that you do not want, and other skills under `skills.config` in config.toml} other {Uninstall those that you do not want, or turn their plugins off}}"
    unused_servers: "Turn off those that you do not want{agent, select, claude { with `/mcp`} other {}}"
    streak: The calls may also be different questions. Send their arguments to tell
    cache_rebuild: "{shortPauses, plural, =0 {Compact a long session before you leave it, or start a new one for the next task} other {In # sessions the cache lasted five minutes, and the pause less than an hour. `ENABLE_PROMPT_CACHING_1H=1` keeps it for an hour, at a higher price for each write}}"
    large_context: "That is their whole cost, of which a shorter context saves a part. {agent, select, claude {Have it compact sooner with `CLAUDE_CODE_AUTO_COMPACT_WINDOW=200000`} codex {Have it compact sooner with `model_auto_compact_token_limit = 180000` in config.toml} other {Compact the session sooner}}, or start a new session for each task"
  trends:
    rising: It has become more common
    falling: It has become rarer
  fix: "{place}: {text}"
  places:
    file: Add to {file}
    skill: Add to the SKILL.md of {skill}
    prompt: Add to the prompt {prompt}
    agent: Add to the agent's prompt
  proof:
    summary: "{change}. {verdict}: {hitBefore, number} of {before, number} sessions before, {after, plural, =0 {and no session on a later day} other {{hitAfter, number} of # after}}"
    changes:
      mark: "Marked as fixed on {day} (UTC)"
      rule: "{file} got a rule against it on {day} (UTC)"
      edit: "{file} was edited on {day} (UTC)"
    returned: It helped at first, but the issue has come back
    removeRule: The rule does not help, so remove or reword it
  statuses:
    open: open
    fixed: fixed
    regressed: regressed
    ignored: ignored

alerts:
  titles:
    failures: Failures are up for {subject}
    latency: Latency is up for {subject}
    reward: The reward {reward} is worse for {subject}
    silence: "{subject} has gone silent"
    run_failures: More runs of {subject} fail
    run_latency: Runs of {subject} take longer
    cost: Runs of {subject} cost more
  titleForAgent: "{title} when {agent} calls it"
  since: Since {since} (UTC)
  between: "{oneDay, select, true {On {since} (UTC)} other {From {since} to {until} (UTC)}}"
  byAgent: " by {agent}"
  inRuns: " in {runs, plural, one {# run} other {# runs}}"
  sentences:
    failures: "{period}, {after, percent} of {observations, plural, one {# call} other {# calls}}{byAgent} failed{inRuns}, against {before, percent} {againstOthers, select, true {for the other agents} other {before}}"
    latency: "{period}, {observations, plural, one {# call} other {# calls}} typically took {after, duration}, against {before, duration} before"
    reward: "{period}, {observations, plural, one {# reward} other {# rewards}} averaged {after, figure}, against {before, figure} before"
    silence: No calls since {since} (UTC), against {before, figure} a day before
    run_failures: "{period}, {after, percent} of {observations, plural, one {# run} other {# runs}} failed, against {before, percent} before"
    run_latency: "{period}, {observations, plural, one {# run} other {# runs}} typically took {after, duration}, against {before, duration} before"
    cost: "{period}, {observations, plural, one {# run} other {# runs}} cost {after} on average, against {before} before"
  tokens: "{tokens, figure} tokens"
  explains: "It probably explains another alert: {title}"
  explainedBy: "Another alert probably explains it: {title}"
  newError: "{seenBefore, select, true {More frequent} other {New}} error ({count, number}×): {cause}"
  change: On {day} {hasAgent, select, true {{agent}'s} other {its}} {what} changed{hasFrom, select, true { from {from}} other {}} to {to}
  changed:
    skill_version: version
    prompt_version: prompt version
    model: model
  endings:
    recovered: It has recovered
    new_normal: It has not recovered; this is now its usual level
    no_data: Closed for lack of new data

verdict:
  onlyRuns: "{runs, plural, one {# run} other {# runs}} by {agents, plural, one {# agent} other {# agents}}, with no calls of skills or tools."
  noCallsYet: No calls have been recorded yet.
  noCallsInPeriod: No calls in this period. The last was on {day} (UTC).
  skills: "{count, plural, one {# skill} other {# skills}}"
  tools: "{count, plural, one {# tool} other {# tools}}"
  skillsAndTools: "{count, number} skills and tools"
  troubled: "{total, plural, =1 {{worst} needs attention} other {{count, plural, =1 {1 of {all} needs attention: {worst}} other {# of {all} need attention, {worst} most of all}}}}."
  noScore: "There is not enough data for a score yet: it takes 5 known outcomes or 5 ratings."
  issues: "{isCut, select, true {At least } other {}}{count, plural, one {# issue needs attention: it is} other {# issues need attention; the first is}} in {sessions, number} of {total, plural, one {# session} other {# sessions}}."
  noLowScore: No score calls for attention among {all}.
  allWell: Nothing needs attention among {all}.
  scoredAreWell: Nothing needs attention; {scored, plural, one {# of {all} has} other {# of {all} have}} a score.
  openAlerts: " {count, plural, one {# alert is} other {# alerts are}} open."

report:
  title: Health report, {days, plural, =1 {{to}} other {{from} to {to}}} (UTC)
  simulated: This data is simulated.
  totals: "{calls, plural, one {# call} other {# calls}} in {days, plural, one {# day} other {# days}}: {successes, number} succeeded{hasRate, select, true { ({rate, percent})} other {}}, {failures, number} failed{unknown, plural, =0 {} other {, # with no known outcome}}."
  historical: The last 30 days hold little or no data, so this report reaches back to older data.
  pastPeriod: Spans such as "the last 7 days" end on {day} (UTC).
  pendingOn: These were pending on {day} (UTC), and rest on the data up to that day.
  inferred: '{share, percent} of the known outcomes ({count, number}) were inferred, not stated. An inferred success means only "no trouble seen".'
  lessPressing: Less pressing
  toDo: "To do: {action}"
  proposalNumber: proposal {id}
  moreProposals: The same kind of proposal is open for {names}.
  changed:
    new: "New in this period: {names}."
    quiet: "No longer used: {names}."
  listOf: "{names}{more, plural, =0 {} other { and # more}}"
  noCallsBefore: The period before, {from} to {to} (UTC), had no calls to compare with.
  periodBefore: The period before, {from} to {to} (UTC), had {calls, plural, one {# call} other {# calls}}{hasRate, select, true { and a success rate of {rate, percent}} other {}}.{changes, plural, =0 { No skill or tool changed beyond noise.} other {}}
  lowUse: "At most 2 calls in the period's last 7 days, and no need for attention: {names}."
  skillUse: What was spent, and what failed, after each skill was called in a run. Costs that were not stated are list prices.{sampled, select, true { Failures are those of the newest runs only.} other {}}
  failingTool: "{tool} ({failures, number} of {calls, number})"
  neverUsed: "{skills, plural, one {# skill} other {# skills}} installed and never called{tokens, plural, =0 {} one {, taking about # token of context in every request} other {, taking about # tokens of context in every request}}."
  tokens: "{count, plural, one {# token} other {# tokens}}"
  harmlessLows: "{count, plural, one {# at warning or critical needs} other {# at warning or critical need}} no attention: little use in the last 7 days, or a shell's routine exits, lowered the score."
  withCaveat: "{level} ({caveat})"
  scoreLags: "{name} still scores {score}, since its score also counts the calls before the fix."
  alertLags: 'The alert "{title}" began before the fix, and stays open until enough calm data has come.'
  lowUseProposals: "Low use: {count, plural, one {# skill} other {# skills}} to review or archive."
  headings:
    needsAttention: Needs attention
    alerts: Alerts
    fixes: Did the fixes help?
    proposals: Open proposals
    changes: What changed
    levels: Levels
    top: Top five
    skillUse: What skills cost
    neverUsed: Never used
    lowUse: Low use
    all: All skills and tools
  columns:
    name: Name
    kind: Kind
    health: Health
    calls: Calls
    failures: Failed
    checks_failed: Checks failed
    refused: Refused
    cancelled: Cancelled
    success: Success
    rating: Rating
    id: Id
    priority: Priority
    proposal: Proposal
    tokens: Tokens
    cost: Cost
    failingTools: Tools that failed under it
    inferred: Inferred
    change: Change
    level: Level
    count: Count
    share: Share
  levels:
    healthy: healthy
    watch: watch
    warning: warning
    critical: critical
    unused: unused
    insufficient_data: not enough data
  caveats:
    failing: but failing
    slow: but slow
    low_rating: but rated low
    routine_failures: routine exits
    low_use: low use
  priorities:
    critical: critical
    warning: warning
    info: info
  changes:
    worse: worse
    better: better
    new: new
    quiet: gone quiet

agentReport:
  heading: Agents
  agent: Agent
  runs: Runs
  success: Success
  reward: Reward
  mean: Mean
  interval: 95% interval
  trend: Trend
  duration: Median time
  cost: Cost
  costPerSuccess: Cost a success
  estimated: ~ marks a cost that is partly or wholly estimated from list prices.
  metrics: "Means of metrics: "

analysis:
  trends:
    improving: improving
    declining: declining
    flat: flat
    unknown: too early to say
  noRecentRuns: "No runs in these days. The newest is from {day} (UTC): choose days that include it, or send new runs to POST /v1/events."
  noRuns: No runs yet. Send them to POST /v1/events, such as {example}.
  noRewards: No {named, select, true {{reward}} other {rewards}} on these runs. Send rewards to POST /v1/events, such as {example}, or choose a reward template in the agent's settings.
  tooFewRewards: Patterns need 30 runs with {reward}. Send more rewards, or choose more days.
  sample: "From a sample: {runs, number} recent runs of {of, number}."

transfers:
  evidence: "{skill} failed in {toFigures} of calls by {to}, against {fromFigures} of those by {from}"
  compare: "Compare how {from} and {to} call {skill}: its inputs, keys and instructions. No difference in skill version, model or prompt is recorded."
  adopt: "In {to}, try what {from} uses: {changes}. Their tasks may differ too, so check the result."
  inPlaceOf: "{wanted} (now {present})"
  settings:
    version: skill version
    model: model
    prompt: prompt

# These speak of what goes together, never of a cause.
patterns:
  traits:
    failed: "{kind} {name} failed"
    version: prompt version {name}
    model: model {name}
    repeated: "{kind} {name} called {threshold, figure} or more times"
    used: "{kind} {name} used"
    sequence: "{next} straight after {name}"
    metric_true: "{name} true"
    metric_high: "{name} above {threshold, figure}"
    metric_low: "{name} below {threshold, figure}"
    slow: duration above {threshold, duration}
    fast: duration below {threshold, duration}
    word: task mentions {words}
  hiddenWord: a certain word
  choices:
    version: prompt version
    model: model
  advice:
    failed: Fix the failures of {name}, or tell the agent how to recover from them
    replace: Try {what} {winner} in place of {loser}
    choose: "{better, select, true {Try {what} {name} on more runs} other {Test another {what} against {name}}}"
    repeated: "{better, select, true {Test a prompt that lets the agent call {name} more often} other {Check whether the agent loops on {name}, and tell it what to try instead}}"
    used: "{better, select, true {Test a prompt that points the agent to {name}} other {Check when the agent picks {name}, and what it does with the result}}"
    sequence: "{better, select, true {Test a prompt that asks for {next} after {name}} other {Check why the agent goes from {name} straight to {next}}}"
    compare: "{better, select, true {See what the runs with {trait} do differently, and try it in the others} other {Read the runs with {trait} to see where they go wrong}}"
    word: Add guidance or an example for tasks that mention {words}
  evidence: "{contrast}{hasError, select, true { Commonest error: “{error}”.} other {}} This is an association; it does not show a cause{mayReflectTask, select, true {, and it may reflect the kind of task} other {}}."
  examples: "Example runs: {ids}."
  contrast: In runs {kind, select, failed {where} word {whose} other {with}} {trait}, {reward} was {better, select, true {better} other {worse}}{withinTask, select, true { within the same task} other {}} (mean {mean, figure} over {runs, plural, one {# run} other {# runs}}, against {otherMean, figure} over {otherRuns, number}; difference {difference, signed}, 95% interval {interval}).
  complaints: Runs {kind, select, failed {where} word {whose} other {with}} {trait} make up {share, percent} of those with a bad {reward}, against {unratedShare, percent} of the unrated ones.
  pricedChoice: "{cost} with {what} {name} ({rate, percent} of {runs, number} runs succeeded)"
  cheaperChoice: A success costs {to}, against {from}. That comes to {saving} in 30 days, though the two may have met other tasks

experiments:
  title: Experiments
  columns:
    version: Version
    runs: Runs
    mean: Mean
    lift: Against the incumbent
    traffic: Traffic
    result: Result
  statuses:
    running: running
    paused: paused
    decided: decided
    stopped: stopped
  drops:
    worse: likely worse
    no_useful_gain: no useful gain
    not_reporting: not reporting
  winner: winner
  measures:
    failure_rate: failure rate
    latency: typical duration
    cost: mean cost
  stops:
    stop: A person stopped it before a verdict.
    promote: A person promoted a version before a verdict, which stopped it.
    rollback: A person rolled the prompt back before a verdict, which stopped it.
  notRandomised: "This is not a randomised result: the versions may have met other tasks, models or days. An experiment settles it."
  lift: "{lift, signed} ({interval})"
  conclusions:
    promoted: "{win} and was promoted."
    rolled_back: In the re-test {leader} beat {incumbent} on {reward} by {lift}, so the prompt was rolled back to it.
    proposed: "{win}; promoting it is left to a person."
    held: "{win}, but broke a guardrail and was not promoted."
    incumbent_won: Every challenger fell behind on {reward}, so {incumbent} was kept.
    no_difference: "No difference: no challenger showed a useful gain in {reward}, so {incumbent} was kept."
    heldForJudge: "{win}, but only by a judge's grades, so it was not promoted."
  paused: Paused, because the split does not match the weights; all traffic gets {incumbent}.
  early: "Too early to tell: {rewards, plural, one {# reward} other {# rewards}} of {reward} so far."
  running: "No verdict yet: {leader} differs from {incumbent} on {reward} by {lift}; {runs, plural, =0 {the next check should decide} one {roughly # more run needed} other {roughly # more runs needed}}."
  heldBack: "{leader} leads among rated runs, by {lift} on {reward}; missing ratings could explain it, so {ended, select, true {{incumbent} was kept} other {the verdict is held back}}."
  silent: "No verdict: rewards were missing for {leader}, so {incumbent} was kept."
  warnings:
    split_mismatch: "{version} has {assigned, plural, one {# assignment} other {# assignments}} where its weights should give about {expected, number}."
    missing_rewards: "Rewards are missing unevenly: {share, percent} of the runs of {version} have one, against {incumbent_share, percent} of the incumbent's."
    guardrail: "Guardrail: the {measure} of {version} is {challenger}, against {incumbent}."
    no_rewards: "{reported, plural, =0 {No run has reported its assignment. Each run must carry the assignment that resolve gave.} one {None of # reported run has this reward yet. Check its name.} other {None of # reported runs has this reward yet. Check its name.}}"
    clamped: "{share, percent} of the rewards lie outside the range, and count as its ends."
    explains_lead: Only {share, percent} of the runs of {version} are rated, and {incumbent_share, percent} of the incumbent's. It wins once its good ratings are clearly more frequent and its bad ones clearly rarer. A random sample from the review queue needs no such check.
    no_costs: Too few runs of {version} or of the incumbent have a cost. Send cost_usd, or the tokens of a model whose price is known.
    unchecked_judge: The judge {judge} had not been shown to agree with people. Rate a sample of runs on the Review page.
  wins:
    better: "{leader} beat {incumbent} on {reward} by {lift}"
    cheaper: "{leader} is as good as {incumbent}, and {saving, percent} cheaper: its {reward} differs by {lift}. It won"
  notCheaper: No challenger was shown to be both as good on {reward} and cheaper, so {incumbent} was kept.
  saving: "{saving, percent} ({low, percent} to {high, percent})"
  outlook:
    forecast: At the present traffic ({runsADay, figure} runs a day, {rated, percent} of them rated), a verdict is likely to take about {days, plural, one {# day} other {# days}}, or {runs, number} runs, {assuming}.
    ifGain: if a challenger is better by {gain, figure}
    ifATenth: if a challenger is better by a tenth of the range
    ifAsGood: if a challenger is just as good
    measured: That is about {days, plural, one {# more day} other {# more days}} at the present traffic.
    tooLong: An experiment ends after {most, number} days, so this one is unlikely to decide. Get more runs rated, add a judge, or compare the versions with agentvitals eval.
    noTraffic: This prompt had no runs in the week before, so the days to a verdict are not known yet.
    noRewards: No run of the week before had the reward {reward}, so the days to a verdict are not known yet.

refusals:
  summary: "{count, plural, one {# request} other {# requests}} to {path} {count, plural, one {was} other {were}} {inPart, select, true {stored only in part} other {refused}}. The last was told: “{detail}” {fix}"
  correct: Correct what the message names in the sender.
  protocol: Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json, and OTEL_EXPORTER_OTLP_COMPRESSION to gzip or none.
  key: "{isOtlp, select, true {Set OTEL_EXPORTER_OTLP_HEADERS to Authorization=Bearer KEY} other {Set AGENTVITALS_KEY}}, with a key from `agentvitals keys create`."
  role: Give the sender a key with the role ingest or agent.
  smaller: "{isOtlp, select, true {Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE, or send_batch_max_size in a Collector} other {Send fewer events in each request}}."
  rate: Raise the setting requests_per_minute, or send larger batches.
  room: Set retention_days, or erase some data.
  busy: Senders try these again. If it goes on, send fewer large requests at once, and read the server's log.

storage:
  size: The database holds {used} of {limit}{hasForecast, select, true {, and at its pace is full in about {days, plural, one {# day} other {# days}}} other {}}.{isOk, select, true {} other { Set retention_days, or erase some data. When it is nearly full, the oldest steps of runs are deleted. On Cloudflare, the oldest events then expire once it is full.}}
  grouped: "{hasAgent, select, true {The agent {agent}} other {A sender that names no agent}} has passed its quota of {kind, select, skill {skill and tool names} reward {reward names} metric {metric names} usage_skill {skill names in usage} model {model names} prompt {prompt names} other {prompt versions}}, so new ones are counted together, lately as {countedAs}. Move ids and URLs from its names into metadata."
  runSetAside: "Run {run} of {agent} {cause, select, too_many_rewards {has too many rewards, and counts without them} too_much_usage {has too many model calls, and counts without them} other {could not be counted; the log of the server says why}}. Erase the run to clear this."
  callSetAside: A call of {agent} could not be counted, and was set aside. The log of the server says why.
  patternsSetAside: The search for patterns in the runs of {agent} failed, and was set aside. The log of the server says why.
  andMore: "{count, number} more are listed under Settings → Data."

# Errors that a person can meet on the site. The English ones are also what the API tells programs.

errors:
  erasedVersion: Version {version} of {prompt} was erased. Promote another version.
  noAdminKey: This deployment has no admin key. Set one with `wrangler secret put AGENTVITALS_ADMIN_KEY`.
  wrongKey: The key is wrong or revoked. Make one with `agentvitals keys create`.
  otherOrigin: A page on another origin cannot use this session. Send a key instead.
  noKey: "No key was sent. Add the header `Authorization: Bearer KEY`."
  sessionEnded: The session has ended. Sign in again.
  unknownKey: No key has the id {id}. GET /v1/keys lists them.
  overRateLimit: This key is over its limit of {limit} requests a minute. Wait, or send larger batches.
  wrongRole: This needs a key with the role {roles}; yours is {role}.
  boundKey: This key is bound to the agent {agent}, and can reach no other.
  bodyTooLarge: The body is over the limit of {limit} unpacked. Send less in each request.
  databaseSilent: The database did not answer. Send the same request again.
  restoreUnderWay: A restore is under way, so nothing was stored. If it was cut short, run it again.
  databaseFull: The database is full, so nothing was stored. Its oldest events are expiring to make room, so send this again. If it stays full, erase some data.
  diskFull: The disk that holds the data folder is full, so nothing was stored. Free some room on it, set retention_days, or erase some data.
  overDailyQuota: D1's Free plan allows no more rows today. Upgrade the plan, or send it again after midnight UTC.
  unexpected: The server failed unexpectedly. Its log has the cause.
  badPattern: "redaction_patterns: {reason}"
  tooManyAgents: A deployment holds {most} agents. Erase one to make room.
  agentSettingsTooLarge: "An agent's settings hold 256 KB in all. Send `metadata: null` to clear that field."
  templateTwice: "{place}: {name} is given twice; set another name."
  partOfItself: "{place}: {part} cannot be a part of itself."
  partListedLate: "{place}: list the template of {part} before a blend that uses it."
  partWithoutRange: "{place}: {part} has no range; add it to reward_ranges."
  unknownRun: There is no run {id}. GET /v1/runs lists them.
  unknownProposal: There is no proposal {id}. GET /v1/proposals lists them.
  winnerOutdated: The current version of {prompt} has changed since {version} won. Promote it by hand, or test it again.
  unknownAgent: There is no agent {agent}. GET /v1/agents lists them.
  unknownReward: No run of {agent} has the reward {reward}. It has {known}.
  unknownBaseline: No run of {agent} with {reward} has the version {version}. They have {known}.
  unknownExperiment: There is no experiment {id}. GET /v1/experiments lists them.
  currentAsChallenger: "versions: {version} is the current version, which always takes part. Name another."
  tooManyChallengers: "versions: has {count, number} challengers, and the most is {most, number}."
  justChanged: The current version of {prompt} has just changed. Check it, then start again.
  experimentOpen: "{prompt} already has the {status} experiment {id}. Stop it, or wait for its verdict."
  nothingToRollBack: "{prompt} has nothing to roll back to: no version was current before {version}."
  unknownPrompt: There is no prompt {prompt}. Adding its first version creates it.
  unknownVersion: "{prompt} has no version {version}. Its newest are {newest}."
  secretInTemplate: "template: holds a secret ({secret}). Put a variable in its place, and fill it at run time."
  labelTaken: "{prompt} already has a version {label} with other text. Versions never change: use a new label."
  unknownIssue: There is no issue {id}.
  unknownReport: There is no report {id}. GET /v1/reports lists them.
  expiryPassed: "expires_at: {time} has passed; give a later time"
  unknownShare: No share link has the id {id}. GET /v1/shares lists them.
  linkExpired: This link has expired. Ask the person who sent it for a new one.
  linkRevoked: This link was revoked, or never existed. Ask the person who sent it for a new one.
  allRejected: "Every event was rejected. Event {index}: {reason}"
  noWebhook: No webhook is set. Run `agentvitals webhook set URL`, or set webhook_url with PATCH /v1/settings.
  webhookFailed: "{reason} Check webhook_url."
  noRewards: "No run of {agent} has a reward. Send some, or make them from the runs' success field: PUT {path} with {body}."
  tooFewVersions: The runs of {agent} with {reward} name {count, plural, =0 {no prompt_version} other {only the prompt_version {version}}}. A comparison needs two.
  experimentEnded: Experiment {id} has already ended. {verdict}
  tooManySteps: "{prompt} can roll back only {steps, plural, one {# step} other {# steps}}, to {version}."
  promptFull: "{prompt} is full: a prompt holds {versions, number} versions or {megabytes, number} MB. Go on under a new name."
  unknownSkill: No {kind, select, skill {skill} tool {tool} other {skill or tool}} named {name} was called or registered{hasAgent, select, true { by {agent}} other {}}.
  extraVariables: "{version} needs the {count, plural, one {variable} other {variables}} {names}, which the current version {current} does not, so callers may not send it. Change the callers, then promote it by hand."
  untranslated: "{detail}"
  marginWithoutGoal: "margin: applies only where the goal is cheaper."
  secretInConfig: "config: holds a secret ({secret}). Let the agent read that from its environment."
  promptMoved: "{prompt} has changed meanwhile, and its current version is {version}. Nothing was done. Reload, and decide again."
  promptExists: A prompt named {prompt} exists. Open it to add a version, or choose another name.
  proposalMoved: This proposal has changed meanwhile. Nothing was done. Reload, and decide again.
  cannotBringBack: Only a dismissed proposal that no newer one has replaced can be brought back.
  futureReport: "{day} has not begun in UTC, so there is nothing to archive."
  noRewardedRuns: No run of {prompt} has a reward, so there is nothing to learn from. Send runs that name this prompt, and rate some.
  noRoomToImprove: No recent run of the current version fell short on {reward}, so there is nothing to improve.
  noExamples: No model is set, and the best runs give no new examples. Set a model, or send runs with their task and output.
  noRevision: The model wrote no usable revision. Try again, or give it a goal.
  modelUnavailable: The model took too long, or today's calls are spent. Try again later.
  issueMoved: This issue has changed meanwhile. Nothing was done. Reload, and decide again.

invalid:
  field: "{path}: {fault}"
  required: is required
  wrongType: must be {type, select, string {text} number {a finite number} int {a whole number} boolean {true or false} array {an array} object {an object} record {an object} other {{type}}}
  unknownFields: unknown field {names}
  oneOf: must be {values}
  or: " or "
  tooSmall: must be {inclusive, select, true {at least} other {above}} {bound}
  tooBig: must be {inclusive, select, true {at most} other {below}} {bound}
  tooShort: must have a length of at least {bound}
  tooLong: must have a length of at most {bound}
  other: is not valid ({reason})

# The errors that schemas in schema/wire state themselves. They are found by their English text.
brokenRules:
  empty: is empty
  date: must be a date such as 2026-04-03
  number: must be a number
  timeZone: is not a time zone such as UTC or Asia/Shanghai
  address: must be an http or https address
  label: must start and end with a letter or digit, with only those, spaces and . _ + @ - between, such as v2.0
  agentRequired: is required for an agent key
  agentForbidden: only agent and ingest keys can be bound to an agent
  aboveMin: must be above min
  challenger: needs at least one challenger
  success: must be true, false or unknown

# The site

charts:
  noData: No data in this range.
  sparkline: "Calls: {total}, failed: {failed}"
  day: Day (UTC)
  eachUtcDay: Each UTC day
  failed: Failed
  didNotFail: Did not fail
  failureRate: Failure rate
  successHint: Of calls with a known outcome; the band is the plausible range

common:
  settings: Settings
  overview: Overview
  key: Key
  mean: Mean
  runs: Runs
  successRate: Success rate
  success: Success
  duration: Duration
  cost: Cost
  reward: Reward
  agents: Agents
  name: Name
  rewards: Rewards
  range: Range
  task: Task
  metrics: Metrics
  skillOrTool: Skill or tool
  template: Template
  save: Save
  saved: Saved
  verdict: Verdict
  alerts: Alerts
  status: Status
  version: Version
  versions: Versions
  experiments: Experiments
  agent: Agent
  promoteVersion: Promote {version}
  prompt: Prompt
  proposals: Proposals
  skills: Skills
  prompts: Prompts
  reports: Reports
  change: Change
  report: Report
  skillsAndTools: Skills and tools
  outcome: Outcome
  time: Time
  succeeded: succeeded
  failed: failed
  calls: Calls
  auditLog: Audit log
  action: Action
  jobs: Jobs
  revoke: Revoke
  label: Label
  created: Created
  keys: Keys
  savedNotice: Saved.
  shareLinks: Share links
  failures: Failures
  satisfaction: Satisfaction
  history: History
  confirmServe: Serve {version} from now on?
  numberedExperiment: Experiment {id}
  howScored: How the score is made
  meanOf: Mean {name}
  interval: 95% interval
  trend: Trend
  medianTime: Median time
  costASuccess: Cost a success
  markFixed: Mark as fixed
  ignore: Ignore

controls:
  simulatedData: Simulated data
  more: "{count, number} more"
  copied: Copied
  copy: Copy
  firstPage: First page
  nextPage: Next page
  switchTheme: Switch between light and dark
  range: Range
  shortDays: "{days}d"
  lastDay: Last day (UTC)
  loading: Loading…
  thisCannotBeShown: This cannot be shown
  notFound: Not found
  thisDidNotLoad: This did not load
  tryAgain: Try again
  tableCaption: "Table: {caption}"
  someRows: "{shown, number} of {total, number} rows"
  showMore: Show more
  noAnswer: The server did not answer. Check that it is running.
  answered: The server answered {status, number}.
  partFailed: "{part} did not load. "
  inUtc: "{period} (UTC)"
  noCallsInPeriod: No calls in this period
  chooseAnotherPeriod: Choose a longer period, or another last day.
  allDays: All
  olderData: "There is also older data, from {day} on. "
  showAllDays: Show all of it

counts:
  rows: "{count, plural, one {# row} other {# rows}}"
  runs: "{count, plural, one {# run} other {# runs}}"
  unseenExamples: "{count, plural, one {# unseen example} other {# unseen examples}}"
  calls: "{count, plural, one {# call} other {# calls}}"
  skills: "{count, plural, one {# skill} other {# skills}}"
  tools: "{count, plural, one {# tool} other {# tools}}"
  ratings: "{count, plural, one {# rating} other {# ratings}}"

shell:
  skipToContent: Skip to content
  pages: Pages
  signOut: Sign out
  jobsOverdue: "These jobs are overdue: {names}. Alerts may come late. "
  jobsFailed: "The last run failed for: {names}. This page may be out of date. "
  seeWhy: See why
  dataSettings: Data settings
  whatIsWrong: What is wrong?
  whatHappened: What happened?
  didItHelp: Did it help?
  warnings: Warnings about the server

agentsPage:
  bandHint: The band is the plausible range
  cumulativeOf: Cumulative {name}
  sum: Sum
  median: Median
  estimatedHint: Some is estimated from list prices.
  roiHint: (value − cost) / cost
  daily: Daily
  soFar: So far
  byDay: By day
  promptVersionHint: A dashed line marks a new prompt version
  tokensIn: Tokens in
  outputTokens: "{tokens} out"
  costEstimated: Cost, estimated
  perSuccess: "{cost} a success"
  ownRewardHint: "Each with its own reward: means of different rewards do not compare."
  noAgentsYet: No agents yet
  someWithoutRuns: Some agents have no runs in this range. For older runs, choose a longer or earlier one.
  lowerIsBetter: lower is better
  inferred: inferred
  pastRange: "{share} past it"
  outsideRange: "{count, number} outside, left out"
  count: Count
  byPromptVersion: By prompt version
  byModel: By model
  commonestTasks: Commonest tasks
  meanTime: Mean time
  metric: Metric
  with: With
  without: Without
  difference: Difference
  exampleRun: Example {number, number}
  patternsTitle: What good and bad runs have in common
  runsWith: Runs with
  withinTask: " (within the same task)"
  scored: Scored
  better: better
  worse: worse
  examples: Examples
  patternsHint: "Associations that chance does not explain; not causes. "
  suggestions: Suggestions
  noPatterns: No pattern stands out from chance.
  skillEffectsTitle: Reward with and without each skill
  skillEffectsHint: "Harder tasks may call for other skills. "
  remove: Remove
  rewardTemplates: Reward templates
  addTheTemplate: Add the template
  higherIsBetter: higher is better
  rewardRanges: Reward ranges
  rangesHint: Values outside are rejected.
  setTheRange: Set the range
  lowest: Lowest
  highest: Highest
  direction: Direction
  whatReportsShow: What reports show
  targetReward: Target reward
  targetRewardHint: "Empty: the most frequent."
  listHint: "Separated by commas. Empty: all."
  templatesHint: They also apply to the runs that the agent already has.
  failsForAll: fails for all
  failsForSome: fails for some
  notCompared: not compared
  noClearDifference: no clear difference
  failsLeast: Fails least
  failsMost: Fails most
  sharedSkillsAndTools: Shared skills and tools
  sharedSkillsHint: "Those with failures: for all agents, or for one?"
  worthCopying: Worth copying

alertsPage:
  callsADay: "{calls} a day"
  openTag: alert
  recovered: recovered
  explains: Explains
  explainedBy: Explained by
  theNewNormal: the new normal
  noMoreData: no more data

auditPage:
  fields: Fields
  result: Result
  emptyTitle: Nothing has been changed yet
  emptyHint: Change a key, a setting, a prompt or a proposal, and it is listed here.

dataSettingsPage:
  size: Size
  growthADay: Growth a day
  daysLeft: Days until it is full
  eventsHaveExpiredBefore: Events have expired before
  sizeOverTime: Size over time
  confirmRetention: Raw events older than {days} days will be deleted for good. Go on?
  retentionTitle: Retention
  retention: Days to keep raw events
  retentionHint: Scores, charts and reports outlive them. Empty keeps them all.
  sizeLimitInMb: Size limit in MB
  limitHint: What the warnings count towards. Empty takes D1's limit.
  privacy: Privacy
  privacyHint: Applies to events from now on.
  storeSteps: "Store each run's steps: spans, messages, arguments and results"
  inBucket: Steps in the bucket
  storeContent: Store tasks, outputs, errors, comments and metadata
  redact: Hide secrets and personal data before storing
  moreToHide: More to hide
  patternsHint: One RE2 regular expression a line. They apply whether or not the box above is ticked.
  whatIsStored: What is stored

evalPage:
  lead: Two versions of an agent, run on the same cases.
  baseline: Baseline
  candidate: Candidate
  change: Change
  cases: Cases
  casesHint: Those that changed come first, with both answers. Each score links to its run.
  verdicts:
    better: Better
    worse: Worse
    no_worse: No worse
    undecided: Undecided
experimentsPage:
  better: better
  worse: worse
  unclear: unclear
  againstTheBaseline: Against the baseline
  pairedTasks: Paired tasks
  baseline: Baseline
  version: Version
  baselineMean: Its mean {reward} is {mean} over {runs}.
  disagreements: Tasks on which they disagree
  betterAndWorse: "{version} did better on {better, number} and worse on {worse, number}."
  tasks: Tasks
  comparePastRuns: Compare past runs
  compareLead: Prompt versions on the runs already recorded, paired by task.
  compare: Compare
  rewardOptional: Reward (optional)
  baselineVersionOptional: Baseline version (optional)
  chooseAnAgent: Choose an agent
  needsTwoVersions: Its runs need at least two values of prompt_version.
  confirmStop: Stop this experiment without a verdict?
  stop: Stop
  wonExperiment: It won experiment {id}.
  startedByRequest: a request
  startedByNewVersion: a new version, with ab_test on
  startedByFall: a fall after an automatic promotion
  lowerIsBetter: ", lower is better"
  setUp: Set-up
  allocation: Allocation
  even: even
  adaptive: adaptive
  theWinner: The winner
  goesLive: goes live
  waitsForAPerson: waits for a person
  guardrails: Guardrails
  none: none
  startedBy: Started by
  started: Started
  ended: Ended
  experiment: Experiment
  lead: Live traffic split among versions of a prompt until the evidence decides. Safe to look at any time.
  noExperimentsYet: No experiments yet
  emptyHint: Start one from a prompt with two versions
  overTime: Over time
  againstTheIncumbent: Against the incumbent
  differenceHint: Difference in {reward}. A band holds at every look.
  traffic: Traffic
  trafficHint: Each version's share of new runs.
  incumbent: incumbent
  rewarded: Rewarded
  goal: Goal
  goals:
    better: Better
    cheaper: As good, and cheaper
  margin: Loss allowed
  judge: Judge
  maxTraffic: Most traffic for challengers
  costARun: Cost a run
  saves: saves {saving}
  promptOptional: Prompt (optional)
  ofPromptAgainst: "{prompt}: against version {version}"
  olderLeftOut: Only the newest runs and versions are compared.
  hasWarning: " Its experiment has a warning."

costs:
  costWithUnpriced: "{cost} + {tokens} tokens unpriced"
  onlyUnpriced: "{tokens} tokens unpriced"

generalSettingsPage:
  languageAndTime: Language and time
  language: Language
  languageHint: Of reports, alerts and webhook messages. With English, the site follows each reader's browser.
  timeZone: Time zone
  timeZoneHint: Only for events whose time has no offset. Pages show times in the reader's zone.
  rateLimit: Rate limit
  requestsAMinute: Requests a minute
  rateLimitHint: For each key but the deployment's own admin key.
  languageModel: Language model
  callsADay: Calls a day
  modelCallsHint: The most that the optimizer and judges may make.
  prices: Prices of models
  pricesHint: US dollars for a million tokens, for new models and your own. They go before list prices, and stored runs are priced again. Clear a name to remove its row.
  priceFields:
    model: Model
    input: Input
    output: Output
    cached: Cache read
    cache_write: Cache write
    cache_write_1h: One-hour cache write

historyPage:
  lead: What was fixed, what ended by itself, and what was set aside.
  none: Nothing here yet
  views:
    fixed: Fixed
    alerts: Past alerts
    resolved: No longer needed
    aside: Set aside
  hints:
    fixed: What you mark as fixed or applied is listed here, with whether it helped.
    alerts: Alerts that have closed. Open ones are on the overview.
    resolved: Proposals whose cause has gone. If your change ended one, mark it as applied to get a verdict.
    aside: What you ignore or dismiss can be brought back from here.

issuesPage:
  title: Issues
  fixed: Fixed
  notListed: This issue is not among those of this period
  sessionsHit: Sessions
  outOf: of {total, number}
  cost: Cost
  time: Time
  project: Project
  agent: Agent
  error: Error
  names: Never used
  firstSeen: First seen
  lastSeen: Last seen
  fix: Fix
  howToApply: "Or let this command write it, in the project's folder:"
  hit: With the issue
  notHit: Without it
  examples: Its newest runs
  allRuns: All its runs

jobsPage:
  running: running
  overdue: overdue
  overdueHint: Its cron trigger has not fired, or it has more work than one run covers.
  notRunYet: not run yet
  weighsAndDecidesExperiments: Weighs and decides experiments
  updatesAlerts: Updates alerts and the latest report
  checksEverySkill: Checks every skill
  reviewsWhatToPropose: Reviews what to propose
  archivesTheMonthsReport: Archives the month's report
  packsSteps: Packs new steps by run, and makes room near the size limit
  deletesEventsPastRetention: Deletes events past retention
  readsRuns: With a model set, reads a sample of runs for trouble that raised no error.
  writesCandidatePrompts: Writes candidate prompts
  every5Minutes: Every 5 minutes
  daily: Daily, 03:00
  weekly: Sundays, 04:00
  monthly: On the 1st, 09:00
  job: Job
  scheduleUtc: Schedule (UTC)
  lastOutcome: Last outcome
  lastRun: Last run
  lastSuccess: Last success
  runNow: Run now

keysPage:
  ingestRole: "ingest: sends events"
  agentRole: "agent: sends and reads its own"
  readRole: "read: changes nothing"
  adminRole: "admin: does everything"
  revoked: revoked
  confirmRevoke: Whatever uses this key will stop working. Revoke it?
  role: Role
  newKey: New key
  createHint: Give each program its own, with the least role that it needs.
  createKey: Create key
  onlyForThisAgent: Only for this agent
  emptyTitle: No keys besides the admin key
  emptyHint: Create an ingest key for your agents.

overviewPage:
  waitingForFirstEvent: Waiting for a first event
  fromServerFolder: "In the folder where the server runs:"
  fromAnywhere: "Or from anywhere, with AGENTVITALS_KEY set to a key from "
  afterKeysLink: ":"
  share: Share
  needsAttention: Needs attention
  new: new
  goneQuiet: gone quiet
  whatChanged: What changed
  healthAgainst: Health against {period}
  betterOrNew: Better or new
  nothingClearlyImproved: Nothing clearly improved.
  worseOrGoneQuiet: Worse or gone quiet
  nothingClearlyGotWorse: Nothing clearly got worse.
  improved: "Improved:"
  byLevel: By level
  bestScores: Best scores
  seldomUsed: Seldom used
  lowUseHint: At most 2 calls in the last 7 days, and no need for attention
  health: Health
  seeAll: See all
  madeAt: made {time}
  periodBefore: "{figure} the period before"
  unknownOutcomes: Unknown outcomes
  trends: Trends
  worthDoing: Worth doing
  worthDoingHint: Make the change, mark it as applied, and see whether it helped.
  itsRuns: See the runs
  seeItsFigures: See its figures

promptsPage:
  textUnchanged: Neither the text nor the config has changed.
  saveVersion: Save as a new version
  addThePrompt: Add the prompt
  variableList: "Variables: {names}"
  variableHint: Write a variable as '{name}'.
  newLabel: Label (the next number if empty)
  note: Note
  offlineResult: "Offline: {change} on {examples} (gain {gain})."
  current: current
  lineage: Lineage
  lineageHint: Each version was made from the one below it.
  stopsExperiment: " This stops the open experiment."
  rollBackTo: Roll back to {version}
  currentVersionIs: The current version is {version}.
  versionsHint: Mean rewards of all runs. Only an experiment compares fairly.
  history: History
  editVersion: Edit {version}
  currentVersion: Current version
  openExperiment: Open experiment
  versions: Versions
  currentSince: Current since
  lead: A version never changes. One version of each prompt is current.
  noPromptsYet: No prompts yet
  emptyHint: "Push a folder of files such as v1.0.txt:"
  newPrompt: New prompt
  startAnExperiment: Start an experiment
  start: Start
  testAgainst: Test against {version}
  theRewardThatDecides: The reward that decides
  promoteTheWinnerAutomatically: Promote the winner automatically
  splitTrafficEvenly: Split traffic evenly
  textOnly: Text only
  changesFrom: Changes from {version}
  namedVersion: Version {version}
  compareWith: Compare with
  variables: Variables
  added: Added
  author: Author
  created: Created
  promoted: Promoted
  rolledBack: Rolled back
  by: By
  why: Why
  when: When
  marginHint: In the reward's unit. If empty, 5% of its range.
  maxTrafficPercent: Most traffic for challengers, in % (optional)
  config: Config
  configHint: Optional JSON that the agent reads, such as a model and a temperature.
  configIsNotJson: "The config is not JSON: {cause}"
  newVariables: " It needs variables that the current version does not: {names}. An agent that does not send them will fail to fetch it."
  askForBetter: Ask for a better version
  askHint: It is written from rewarded runs, and is not served until you test or promote it.
  goal: Goal (optional)
  goalHint: Only a model reads it. Without one, the best runs are added as examples.
  writeCandidate: Write a candidate

proposalsPage:
  markAsApplied: Mark as applied
  dismiss: Dismiss
  applied: Applied
  dismissed: Dismissed
  resolved: Resolved
  didTheFixesHelp: Did the fixes help?
  bringBack: Bring back
  startExperiment: Start its experiment

publishedPage:
  completeWarning: "Complete report: it quotes errors and words from tasks, so check it before you share it."
  shareableNote: This report holds no task, output, prompt or error text.
  thisLinkHasExpired: This link has expired
  linkRevoked: This link was revoked, or never existed
  askForNewLink: Ask the person who sent it for a new one.
  agentHealthReport: Agent health report

reportsPage:
  latest: latest
  monthly: monthly
  requested: requested
  period: Period
  needAttention: Need attention
  made: Made
  download: Download
  lead: The latest follows the data. One is archived on the 1st of each month.
  noReportsYet: No reports yet
  makeTheLatestReport: Make the latest report
  archiveAReportNow: Archive a report now
  archive: Archive
  archived: Archived.
  days: Days
  lastDay: Last day in UTC (today if empty)

segments:
  concentrated: "{nearlyAll, select, true {Nearly all} other {Most}} of the {of, select, rewards {low rewards} other {bad runs}} are in {dimension, select, release {release} environment {environment} other {project}} {value}"
  filtered: "This report covers only the runs with: {filter}. Its alerts come from watching all runs. Proposals, experiments and what skills cost are in the unfiltered report."
  newestRuns: "Too many runs match to add them all up, so these figures cover the newest {runs, number}, from {day} on. Choose fewer days to cover all."
  newestCalls: "Skills and tools, and the period before, are judged on the newest {calls, number} calls."
  testOnly: test environments only
  testOnlyHint: These figures come from test environments, since there was no other work in this period.
  session: Session
  user: User
  project: Project
  environment: Environment
  release: Release
  testEnvironments: Test environments
  testEnvironmentsHint: With commas between. Their runs stay out of default verdicts and experiments.
  eraseTitle: Erase a user or a session
  eraseHint: Their runs, calls, rewards and steps are deleted, and leave all figures and reports.
  eraseKind: What to erase
  eraseName: As it was sent
  erase: Erase
  eraseConfirm: This cannot be undone. Erase it?
  erased: Erased. Where there is much, the server finishes within minutes.

runSteps:
  title: Conversation
  expandAll: Open all
  collapseAll: Close all
  firstFailure: Go to the first failure
  showMore: "Show {count, plural, one {# more step} other {# more steps}}"
  truncated: This run has more steps than can be shown.
  none: No steps were recorded. Send a run's messages, or a call's input and output, to see them here.
  repeated: "{count, plural, one {# earlier message is} other {# earlier messages are}} shown above."
  arguments: Arguments
  result: Result
  input: Input
  attributes: Attributes
  tokens: "{input, figure} in, {output, figure} out"
  showWhole: "Show all {count, number} characters"
  session: "{count, plural, one {# run} other {# runs}} in this session"
  wholeSession: All runs of this session
  kinds:
    agent: Agent
    model: Model
    tool: Tool
    retrieval: Retrieval
    message: Message
    other: Step
  outcomes:
    succeeded: succeeded
    failed: failed
    check_failed: check failed
    refused: refused
    cancelled: cancelled
  signals:
    crashed: crashed
    step_limit: hit its step limit
    loop: looped
    errors_in_a_row: errors in a row
    no_answer: no answer
    answered_after_failure: answered after a failure
    tool_failed: a tool failed
    refused: refused
    corrected: corrected by the user
  roles:
    user: User
    assistant: Agent
    system: Instructions
    developer: Instructions
    tool: Tool

runsPage:
  search: Words in the task, output or error
  moreFilters: More filters
  tool: Called tool
  failedTool: Failed tool
  issue: Issue
  signal: Signal
  experiment: Experiment
  testRuns: Test runs
  asInVerdicts: as in verdicts
  sortBy: Sort by
  concern: Concern
  total: "{capped, select, true {More than } other {}}{count, plural, one {# run} other {# runs}}"
  filter: Filter
  promptVersion: Prompt version
  model: Model
  any: any
  atLeast: At least
  atMost: At most
  tokensInOut: Tokens in / out
  estimatedFromListPrices: estimated from list prices
  value: Value
  details: Details
  output: Output
  run: Run
  metadata: Metadata
  fromTemplate: template {template}
  outOfRange: out of range, left out
  correctedFrom: Corrected from
  rateThisRun: Rate this run
  ratingHint: Rating it again is a correction.
  rate: Rate
  rating: Rating
  fromMinToMax: From {min} to {max}
  commentOptional: Comment (optional)
  noRewards: None yet. A reward may come days after its run.
  noRunsMatch: No runs match
  clearTheFilters: Clear the filters
  noRunsYet: No runs yet
  emptyHint: "A run is one task done by an agent. Record runs with an SDK or an OTLP exporter, or import transcripts:"
  lead: "~ marks an estimated cost."
  unknown: unknown
  waitingRewards: Rewards waiting for their run
  runOrTask: Run or task
  rewardValue: Value
  newestOnly: " These are the newest."
  waitingHint: They count once the run comes.
  callsWithoutRuns: Calls that were sent without a run_id belong to no run.

settingsPage:
  shownOnce: "Copy it now: it is shown only this once."
  general: General
  data: Data
  adminsOnly: Only an admin can open the settings
  adminsOnlyHint: Sign out, then sign in with an admin key.

sharesPage:
  confirmRevoke: The link will stop working at once. Revoke it?
  alwaysTheLatest: Always the latest
  expires: Expires
  newShareLink: New share link
  createHint: Anyone who has it sees names, scores, trends, alerts and proposals, but no task, output, prompt or error text.
  createLink: Create link
  expiresIn: Expires
  never: Never
  nothingIsShared: Nothing is shared
  emptyHint: Create a link to show the report to someone who has no key.
  inDays: "{days, plural, =1 {In a day} other {In # days}}"
  statuses:
    expired: expired
    revoked: revoked
  periodAsItIsNow: "{period}, archived as it is now"
  onlyHere: This link opens only on this computer. For others, deploy the server or send an exported file.

signInPage:
  signIn: Sign in
  linkExpired: That sign-in link has been used or has expired. Use a key instead.
  keyHint: "Use an admin key or a read key. On the server's machine, this prints a link that needs no key:"

skillsPage:
  onlyThisAgentsCalls: Only this agent's calls
  allAgents: All agents
  leftOut: left out
  noScore: There is no score until it has 5 known outcomes or 5 ratings.
  weightedMean: Weighted mean
  capWhileFailing: Cap while failing
  capEvidence: "{failures, number} of {calls, number} calls failed, so the success rate is plausibly {rate} at best."
  score: Score
  raisedForLowUse: Low use alone does not take a score below 6.
  loweredForAttention: What needs attention scores under 8.
  weighedByRun: " They were in {runs, plural, one {# run} other {# runs}}, and a run weighs two calls at most."
  lowerOfTwo: "The lower of the two: "
  levelsHint: 8 and up is healthy, 6 watch, 4 warning, and below that critical.
  dayByDay: Day by day
  versionHint: A dashed line marks a new version
  durationHint: Of calls that did not fail
  healthHint: From 0 to 10, over the 30 days up to each day
  errors: Errors
  errorsHint: Grouped by cause, with numbers and ids masked
  cause: Cause
  calls: Calls
  lastSeen: Last seen
  byAgent: By agent
  notNamed: Not named
  level: Level
  callsOverTime: Calls over time
  p95: p95
  lastUsed: Last used (UTC)
  searchByName: Search by name
  allLevels: All levels
  kind: Kind
  tools: Tools
  nothingMatches: Nothing matches
  noMatchHint: Clear the search or a filter to see more.
  failedCount: "{count, number} failed"
  checksFailedCount: "{count, plural, one {# check} other {# checks}} said no"
  refusedCount: "{count, number} refused"
  cancelledCount: "{count, number} cancelled"
  unknownCount: "{count, number} unknown"
  inferredCount: "{count, number} inferred"
  lastUsedAt: last {time}
  medianDuration: Median duration
  mean: mean
  nothingWrong: Nothing is wrong with it.
  about: About
  updated: Updated
  installed: Installed
  targetDuration: Target duration
  otherFailures: "{count, plural, one {# more failure has} other {# more failures have}} no error text, or a rarer cause."
  runsWhereItFailed: Runs in which it failed
  onlyCallsOf: Only the calls of {agent}
  onlyCallsIn: Only the calls in the environment {environment}

webhookPage:
  delivered: delivered
  waiting: waiting
  givenUp: given up
  message: Message
  attempts: Attempts
  recentMessages: Recent messages
  sendATestMessage: Send a test message
  itWasDelivered: It was delivered.
  secret: The secret that signs each message
  urlHint: It is told when an alert opens or closes, and when a report is archived. Leave it empty for none.
  address: Address
  saveAndTest: Save it and send a test message

missingPage:
  title: There is no such page
  back: Go to the overview

reviewPage:
  title: Review
  lead: Rate runs that the server picks. Your ratings decide experiments, and show whether a judge can be trusted.
  views:
    sample: Random sample
    concern: Most concern
    agreement: Judge agreement
  hints:
    sample: Drawn at random from the last 7 days. Skip as few as you can, so that the sample stays fair.
    concern: The runs that look worst come first. These ratings are kept apart from the sample.
  question: Did the agent do well?
  whoIsRating: Who is rating?
  yourName: Your name
  nameHint: Not an e-mail address. It is stored with each rating, and this browser remembers it.
  begin: Begin
  changeName: Change name
  needsAdmin: Rating needs an admin key.
  progress: "{reviewer}: {rated, number} rated"
  nothingToRate: No run of the last 7 days is waiting for a rating
  good: Good
  bad: Bad
  skip: Skip
  back: Back
  comment: Comment first, if you like (C)
  noOutput: No output was recorded.
  steps: Steps
  judgeNamed: The judge {judge}
  shown: It agrees with people, so its grades alone may promote a version.
  notShown: Its agreement with people is not shown, so its grades alone promote nothing. That takes 30 rated runs of the random sample, good and bad ones, and 80% agreement.
  onGoodRuns: Agrees on good runs
  onBadRuns: Agrees on bad runs
  agreedOf: "{agreed, number} of {runs, number}; plausibly {low, percent} to {high, percent}"
  disagreements: Where they disagree
  people: People
  reason: The judge's reason
  noJudge: This agent has no judge
  addJudge: "Add the judge template on its page:"
  failed: failed
  allSteps: See all its steps
