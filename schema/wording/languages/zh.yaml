# The messages of en.yaml, in Simplified Chinese.

language:
  name: 中文
  locale: zh-CN

punctuation:
  comma: 、
  clause: ，
  between: " 至 "
  semicolon: ；
  fullStop: 。
  sentences: "{first}{second}"
  quoted: “{text}”

kinds:
  skill: 技能
  tool: 工具
  agent: 智能体
  prompt: 提示词

dimensions:
  frequency:
    label: 使用频率
    rule: 最近 7 天未失败的调用达到 1、3、6、11 次，分别得 3、6、8、10 分；工具仅在得 10 分时计入
  success:
    label: 成功率
    rule: 成功率 × 10
  satisfaction:
    label: 满意度
    rule: 平均评分 × 2；至少需要 3 次评分
  performance:
    label: 性能
    rule: 最近 7 天的平均耗时低于目标的 1、2、4、10 倍，分别得 10、8、6、4 分
  maintenance:
    label: 维护
    rule: 在 30、60、90 天内更新过，分别得 10、8、6 分；工具仅在得 10 分时计入

rewardTemplates:
  success: 运行成功为 1，失败为 0。
  user_rating: 运行以指标形式携带的评分。
  prediction_accuracy: 1 / (1 + |预测值 − 实际值|)。实际值可以稍后作为奖励或指标发送。
  roi: （价值 − 成本）/ 成本，仅限两者都有的运行。
  latency: 在预算内为 1；超出后为预算除以耗时。
  cost: 在预算内为 1；超出后为预算除以成本。
  blend: 其他奖励各自换算到 0（最差）至 1（最好）后的加权平均，须全部到齐。
  judge: 由语言模型为抽样的运行或会话打分。评分标准可以自己撰写，也可以用 grounded、task_done 或 user_not_frustrated。

# Reports, and the sentences that the API and the site share

findings:
  failedLately: 最近 {calls, number} 次调用中有 {failures, number} 次失败
  failedInDays: 最近 {days, number} 天的 {calls, number} 次调用中有 {failures, number} 次失败
  againstBefore: ，此前失败率为 {rate, percent}
  cause: ；{majority, select, true {多数报错为} other {最常见的错误}}：{cause}
  someFailures: "{failed}（{rate, percent}）"
  recovering: 最近 {calls, number} 次调用均成功，可能已经恢复
  failedInRuns: （涉及 {runs, number} 次运行）
  recovered: 现已恢复：最近 {calls, number} 次调用表现正常
  routineFailures: 非零退出码对 shell 工具属于常态，且没有明显差于它以往的表现
  slow: 最近 7 天的 {calls, number} 次调用平均耗时 {mean, duration}，{isTarget, select, true {目标} other {此前}}为 {expected, duration}
  lowRating: "{ratings, number} 次评分的平均分为 {mean, score}（满分 5）"
  lowUse: 最近 7 天只有 {calls, number} 次调用
  unused: 最近 {days, number} 天没有调用；{lastUse}
  neverUsed: 从未使用
  lastUsed: 上次使用于 {day}（UTC）
  stale: 已有 {days, number} 天未更新
  tooLittleData: "{calls, number} 次调用，其中 {outcomes, number} 次结果已知、{ratings, number} 次有评分；任一项达到 5 次才能评定健康度"
  lowScore: 健康度为 {score, score}（满分 10）
  experimentWinner: 实验 {experiment} 中，{version} 在 {reward} 上胜过 {incumbent}，相差 {lift}
  measuredCandidate: 在 {tasks, number} 个未见过的样例上得分 {score, figure}，版本 {parent} 为 {baseline, figure}（提升 {gain}）
  untestedCandidate: 基于版本 {parent} 修改，尚未测试
  reasoning: 。修改理由：{reasoning}
  cheaperWinner: 实验 {experiment} 中，{version} 与 {incumbent} 一样好，且便宜 {saving, percent}：{reward} 相差 {lift}
  harmlessFailures: 它最近失败时所在的 {runs, number} 次运行最终都成功了，因此它可能只是在拒绝无效的请求

frontMatterFaults:
  no_front_matter: SKILL.md 开头没有以两行 --- 包围的元数据
  not_closed: 元数据缺少结尾的 --- 行
  invalid_yaml: "元数据不是有效的 YAML；最常见的原因是含有“: ”的值没有加引号"
  no_name: 元数据中没有 name
  invalid_name: name 应由 1 至 64 个小写字母、数字和单个连字符组成
  name_unlike_folder: name 与文件夹名称不一致
  no_description: 元数据中没有 description，智能体无法判断何时使用该技能
  long_description: description 超过 1,024 个字符
  description_cut: "description 在“ #”处被截断，因为 YAML 把其后视为注释。请加上引号"
  long_compatibility: compatibility 超过 500 个字符

proposals:
  titles:
    low_success: 修复 {subject} 的失败
    missingSkill: 创建 {subject}，或不再调用它
    overall_low: 全面审查 {subject}
    poor_performance: 加快 {subject} 的速度
    outdated: 检查 {subject} 是否已过时
    front_matter: 修正 {subject} 的元数据
    low_usage: 审查或归档 {subject}
    paused_experiment: 检查 {subject} 已暂停的实验
    promote_version: 上线 {subject} 的胜出版本{named, select, true { {version}} other {}}
    prompt_candidate: 试用 {subject} 的{named, select, true {版本 {version}} other {新版本}}
    reward_pattern: "{subject}：{advice}"
    transfer: 让 {to} 像 {from} 那样使用 {subject}
    cheaper_choice: "{subject}：{advice}，每次成功可少花 {saving, percent}"
  actions:
    sendErrors: 重现一次失败的调用并修复其原因。随失败的调用发送 error 字段，即可看到错误原因。
    createSkill: 智能体在调用它，但它并未安装。请创建或安装它，或从提到它的指令中删去它的名字。
    findTheBreak: 从最常见的错误入手，检查失败开始时发生了哪些变化（版本、密钥、配额或所依赖的服务）。
    seeIssues: 它的页面按原因列出了错误；调用若属于某次运行，还可由此查看该运行。
    review: 按所列顺序处理各项弱点，再决定修复、重写还是替换。
    meetTarget: 测量各步骤的耗时，缓存或精简最慢的一步。若目标不切实际，请登记更高的 target_ms。
    findTheSlowdown: 检查最近一周的变化（输入、版本或所依赖的服务）。若新的耗时符合预期，请登记 target_ms。
    update: 核对其说明、命令和依赖是否仍然适用，并加以更新。
    mendFrontMatter: 修正其 SKILL.md，然后重新运行 agentvitals scan。
    archive: 若仍需要，请在描述中写明何时使用；否则将其归档，以免占用上下文。
    promote: "{warned, select, true {请权衡收益与上述警告。} other {}}采纳这条建议即上线该版本；回滚可以撤销。"
    restartExperiment: 各版本已无法公平比较。请停止该实验，再重新开始。
    tryCandidate: 查看改动。采纳后将用它开始实验。如果忽略，下一个候选版本会参考这一结果。
    tryPattern: 先在部分流量上试行，再比较 {reward}。{examples}
    tryCheaper: 用 agentvitals experiment start --goal cheaper 在部分流量上试验。版本可以在 config 中指定模型。

fixes:
  summary: "{verdict}：{measure}此前{before}，{since}。"
  verdicts:
    helped: 修复有效
    no_change: 没有明显变化
    worse: 变得更差
    too_early: 为时尚早
  measures:
    failure_rate: 失败率
    duration_ms: 典型耗时
    satisfaction: 平均评分
    calls_a_day: 每日调用次数
    reward: 奖励均值
  ofReward: "{measure}（{reward}）"
  callsADay: "{calls, figure}"
  knownBefore: 为 {value}
  unknownBefore: 未知
  since:
    failure_rate: 此后 {count, number} 次调用为 {value}
    duration_ms: 此后 {count, number} 次调用为 {value}
    satisfaction: 此后 {count, number} 次评分为 {value}
    calls_a_day: 此后 {count, number} 天为 {value}
    reward: 此后 {count, number} 个奖励为 {value}
  noDataSince: 此后尚无数据
  noLaterDay: 次日起尚无数据

issues:
  titles:
    failure: "{what} 失败{hasError, select, true {：{error}} other {}}"
    missing_command: "{what} 需要的程序不存在{hasError, select, true {：{error}} other {}}"
    missing_module: "{what} 无法加载尚未安装或尚未构建的包{hasError, select, true {：{error}} other {}}"
    missing_variable: "{what} 需要的环境变量没有设置{hasError, select, true {：{error}} other {}}"
    lost_options: "{what} 的选项写在了 `--` 之后，测试运行器会忽略它们"
    bad_quoting: "命令的引号有误，shell 无法解析{hasError, select, true {：{error}} other {}}"
    bad_option: "{what} 收到了它不支持的选项{hasError, select, true {：{error}} other {}}"
    bad_argument: "调用 {what} 时参数有误{hasError, select, true {：{error}} other {}}"
    unmatched_glob: "命令因通配符没有匹配到文件而中止{hasError, select, true {：{error}} other {}}"
    missing_path: "智能体访问了{hasName, select, true { `{name}` 等不存在的路径} other {不存在的文件或目录}}"
    missing_skill_file: "智能体在错误的位置查找技能 {what} 的文件"
    wrong_folder: "先前的 `cd` 把 shell 留在了别的目录，导致命令失败{hasError, select, true {：{error}} other {}}"
    blocked_wait: 智能体试图用 `sleep` 等待，但它的 shell 工具不允许
    sandboxed: "{what} 失败，很可能是因为智能体的沙箱"
    stale_build: "{what} 加载了过期的构建产物{hasError, select, true {：{error}} other {}}"
    old_node: "{what} 使用的 Node.js 版本太旧{hasError, select, true {：{error}} other {}}"
    lost_connection: "{what} 的连接反复中断{hasError, select, true {：{error}} other {}}"
    ignored_path: 智能体试图提交被 git 忽略的文件
    large_file: "{what} 要读取的文件太大，无法整个读入"
    folder_read: "{what} 只能打开文件，却收到了目录"
    unread_edit: "{what} 因为没有先读取文件，或读取得太早而失败"
    stale_edit: "{what} 因为文件在读取后被改动而失败"
    missed_edit: "{what} 找不到要修改的文本"
    ambiguous_edit: "{what} 在多处找到了要修改的文本"
    failing_hook: "{hasAction, select, true {{subject} 钩子 {what} } other {{hasSeveral, select, true {一个钩子} other {{subject} 钩子}}}}失败{hasError, select, true {：{error}} other {}}"
    red_check: "{what} 未通过{staysRed, select, true {，最常见的是测试“{name}”} other {}}"
    type_error: "{what} 因类型错误未通过{staysRed, select, true {，最常见的是 {name}} other {}}"
    slow_test: "{what} 的测试超过了时限{hasError, select, true {：{error}} other {}}"
    broken_rule: "{what} {hasFix, select, true {反复因相同的 lint 规则} other {因 lint 规则}}{isCommit, select, true {被钩子阻止} other {未通过}}"
    unformatted: 改动的文件没有格式化，导致检查未通过
    blocked_commit: "钩子阻止了 {what}"
    refusal: "{what} 反复被拒绝"
    blocked_action: "钩子或权限规则反复阻止 {what}{hasSeveral, select, true { 等调用} other {}}{hasError, select, true {：{error}} other {}}"
    steering: 用户反复叫停修改和命令来纠正智能体
    correction: "用户反复强调{hasQuote, select, true {：“{quote}”} other {同一项纠正}}"
    reminder: "用户不得不反复要求同一个步骤{hasQuote, select, true {：“{quote}”} other {}}"
    missing_skill: "技能 {what} 被请求，但并不存在"
    missing_tool: 智能体调用了不存在的工具或子智能体
    typed_skill: "技能 {what} 总是手动输入，智能体从不主动选用"
    rejected_skill: "使用技能 {what} 之后经常被拒绝或打断"
    unused_skills: "{count, number} 个技能出现在每次请求中，却从未被使用"
    unused_servers: "{count, number} 个 MCP 服务器出现在每次请求中，却从未被使用"
    crash: "{subject} 的运行崩溃{hasError, select, true {：{error}} other {}}"
    step_limit: "{subject} 的运行达到了步数上限"
    loop: "运行反复调用 {what}，陷入循环"
    streak: "运行连续多次调用 {what}，可能陷入了循环"
    no_answer: "{subject} 的运行结束时没有回答"
    model_claim: "模型阅读 {subject} 的运行后发现{hasName, select, true {：{name}} other {一个反复出现的错误}}"
    cache_rebuild: 暂停之后提示缓存已过期，整个上下文被重新计费
    large_context: 请求携带的上下文超过 200,000 个 token
    reread: 同一文件在一轮中被整个或分段读取了很多次
    polling: 智能体反复查询任务是否已经结束
    slow_action: "{what} {hasSeveral, select, true {等命令} other {}}很慢"
    slow_hook: "{subject} 钩子{hasAction, select, true { {what} } other {}}很慢"
  reach: "{total, number} 个会话中{atLeast, select, true {至少} other {}}有 {sessions, number} 个"
  reachInRuns: "{total, number} 次运行中有 {sessions, number} 次"
  reachInSample: "在它阅读的样本中出现于 {runs, number} 次运行"
  forExample: "例如：{reason}"
  ofProject: "{project} 的 {reach}"
  calls: "{count, number} 次调用"
  requests: "{count, number} 次请求"
  figures: "{reach}：{figures}"
  shareOfCost: "占费用的 {share, percent}"
  shareOfTime: "占用时的 {share, percent}"
  tokens: "每次请求约 {tokens, number} 个 token"
  segment: "几乎都出现在 {segment}"
  workedInstead: "{tried} 之后改用 {worked} 成功的有 {sessions, number} 个"
  workedFirst: "先运行 {worked} 之后成功的有 {sessions, number} 个"
  commonest: "{sampled, plural, =0 {} other {在最近 # 次运行中，}}最常见的：{names}"
  counted: "{name}（{sessions, number}{isFirst, select, true { 个会话} other {}}）"
  stale: "此前最常运行的命令是 {names}"
  unused: "最长的是：{names}"
  answeredAnyway: "{count, number} 次运行仍然给出了回答"
  said: "用户说：{quotes}"
  plugins: "这些插件完全没有被调用过：{names}"
  stopped: "最后一次出现在 {day}（UTC），此后已有 {sessions, number} 个会话"
  staysRed: "同一项在 {sessions, number} 个会话里都未通过，很可能本身已损坏或不稳定。请修复它，或告诉智能体这是已知问题"
  remedies:
    correction: 请用自己的话把它写进智能体的指令
    reminder: 如果希望它自动完成，请在智能体的指令中写明时机；否则把它做成技能
    steering: 如果某条理由下次仍然适用，请把它写进智能体的指令
    blocked_action: 如果这是有意为之，请在智能体的指令中写明应当怎么做；否则请在设置中允许它
    missing_skill_file: 请在该技能或其子智能体写到这些路径的地方改正
    slow_test: 请提高这些测试的时限，或让它们更快
    failing_hook: 请在智能体的设置中修复或移除它
    slow_hook: 除非把它设为后台运行，否则智能体每次都要等它
    slow_action: "慢的调用平均需要 {each}{runsHooks, select, true {。如果时间花在它的钩子上，请让钩子只检查改动的部分} other {{hasFix, select, true {} other {。如果智能体工作时只需要其中一部分，请在指令中给出范围更小的命令}}}}"
    typed_skill: 如果希望智能体主动选用它，请在描述中写明何时使用
    unused_skills: "{agent, select, claude {用 `/plugin` 关闭插件，并用 settings.json 中的 `skillOverrides` 隐藏其他技能} codex {关闭不需要的插件，并在 config.toml 的 `skills.config` 中关闭其他技能} other {卸载不需要的技能，或关闭它们所属的插件}}"
    unused_servers: "{agent, select, claude {用 `/mcp` } other {}}关闭不需要的服务器"
    streak: 这些调用也可能是不同的问题。发送调用的参数即可分辨
    cache_rebuild: "{shortPauses, plural, =0 {离开长会话之前先压缩它，或为下一个任务开始新会话} other {在 # 个会话中，缓存只保持五分钟，而暂停不到一小时。设置 `ENABLE_PROMPT_CACHING_1H=1` 可让缓存保持一小时，但每次写入更贵}}"
    large_context: "这是它们的全部费用，缩短上下文只能节省其中一部分。{agent, select, claude {设置 `CLAUDE_CODE_AUTO_COMPACT_WINDOW=200000` 让它更早压缩} codex {在 config.toml 中设置 `model_auto_compact_token_limit = 180000` 让它更早压缩} other {更早压缩会话}}，或为每个任务开始新会话"
  trends:
    rising: 它越来越常见
    falling: 它越来越少见
  fix: "{place}：{text}"
  places:
    file: 添加到 {file}
    skill: 添加到 {skill} 的 SKILL.md
    prompt: 添加到提示词 {prompt}
    agent: 添加到智能体的提示词
  proof:
    summary: "{change}。{verdict}：之前 {before, number} 个会话中有 {hitBefore, number} 个，{after, plural, =0 {之后的日子里还没有会话} other {之后 # 个中有 {hitAfter, number} 个}}"
    changes:
      mark: "已于 {day}（UTC）标记为已修复"
      rule: "{file} 于 {day}（UTC）加入了针对它的规则"
      edit: "{file} 于 {day}（UTC）被修改"
    returned: 起初有效，但问题再次出现
    removeRule: 这条规则没有效果，请删除或改写
  statuses:
    open: 未解决
    fixed: 已修复
    regressed: 再次出现
    ignored: 已忽略

alerts:
  titles:
    failures: "{subject} 的失败率上升"
    latency: "{subject} 的耗时上升"
    reward: "{subject} 的奖励 {reward} 变差"
    silence: "{subject} 已无调用"
    run_failures: "{subject} 的运行失败率上升"
    run_latency: "{subject} 的运行耗时上升"
    cost: "{subject} 的运行成本上升"
  titleForAgent: "{title}（{agent} 调用时）"
  since: 自 {since}（UTC）起
  between: "{oneDay, select, true {{since}（UTC）当天} other {{since} 至 {until}（UTC）}}"
  byAgent: "{agent} 的 "
  inRuns: （涉及 {runs, number} 次运行）
  sentences:
    failures: "{period}，{byAgent}{observations, number} 次调用的失败率为 {after, percent}{inRuns}，{againstOthers, select, true {其他智能体} other {此前}}为 {before, percent}"
    latency: "{period}，{observations, number} 次调用的典型耗时为 {after, duration}，此前为 {before, duration}"
    reward: "{period}，{observations, number} 个奖励的均值为 {after, figure}，此前为 {before, figure}"
    silence: 自 {since}（UTC）起没有调用，此前每天 {before, figure} 次
    run_failures: "{period}，{observations, number} 次运行的失败率为 {after, percent}，此前为 {before, percent}"
    run_latency: "{period}，{observations, number} 次运行的典型耗时为 {after, duration}，此前为 {before, duration}"
    cost: "{period}，{observations, number} 次运行的平均成本为 {after}，此前为 {before}"
  tokens: "{tokens, figure} 个 token"
  explains: 它很可能是另一条告警的原因：{title}
  explainedBy: 原因很可能是另一条告警：{title}
  newError: "{seenBefore, select, true {明显增多} other {新出现}}的错误（{count, number} 次）：{cause}"
  change: "{day}，{hasAgent, select, true {{agent} 的} other {其}}{what}{hasFrom, select, true {从 {from} } other {}}变为 {to}"
  changed:
    skill_version: 版本
    prompt_version: 提示词版本
    model: 模型
  endings:
    recovered: 现已恢复
    new_normal: 尚未恢复，这已成为它的常态
    no_data: 因没有新数据而关闭

verdict:
  onlyRuns: "{agents, number} 个智能体共运行 {runs, number} 次，没有调用技能或工具。"
  noCallsYet: 尚未记录任何调用。
  noCallsInPeriod: 本期没有调用。上次调用在 {day}（UTC）。
  skills: "{count, number} 个技能"
  tools: "{count, number} 个工具"
  skillsAndTools: "{count, number} 个技能和工具"
  troubled: "{all}中有 {count, plural, =1 {1 个需要关注：} other {# 个需要关注，最严重的是 }}{worst}。"
  issues: "{isCut, select, true {至少 } other {}}{count, number} 个问题需要关注，首要问题出现在 {total, number} 个会话中的 {sessions, number} 个。"
  noScore: 数据不足，尚无法评分：需要 5 次已知结果或 5 次评分。
  noLowScore: "{all}的评分均无需关注。"
  allWell: "{all}均无需关注。"
  scoredAreWell: 没有需要关注的项目；{all}中有 {scored, number} 个已有评分。
  openAlerts: 有 {count, number} 条告警尚未关闭。

report:
  title: 健康报告，{days, plural, =1 {{to}} other {{from} 至 {to}}}（UTC）
  simulated: 以下为模拟数据。
  totals: "{days, number} 天内共 {calls, number} 次调用：成功 {successes, number} 次{hasRate, select, true {（{rate, percent}）} other {}}，失败 {failures, number} 次{unknown, plural, =0 {} other {，结果未知 # 次}}。"
  historical: 最近 30 天的数据很少或没有，因此本报告回溯到更早的数据。
  pastPeriod: “最近 7 天”等时间范围均截至 {day}（UTC）。
  pendingOn: 以下建议在 {day}（UTC）待处理，依据的是截至当天的数据。
  inferred: 已知结果中有 {share, percent}（{count, number} 次）由推断得出。推断的成功仅表示“未发现问题”。
  lessPressing: 次要事项
  toDo: 建议：{action}
  proposalNumber: 建议 {id}
  moreProposals: 同类建议还涉及：{names}。
  changed:
    new: 本期新增：{names}。
    quiet: 不再使用：{names}。
  listOf: "{names}{more, plural, =0 {} other {，另有 # 个}}"
  noCallsBefore: 上一期（{from} 至 {to}，UTC）没有可供比较的调用。
  periodBefore: 上一期（{from} 至 {to}，UTC）共 {calls, number} 次调用{hasRate, select, true {，成功率为 {rate, percent}} other {}}。{changes, plural, =0 {各技能和工具的变化均在正常波动之内。} other {}}
  lowUse: 本期最后 7 天最多调用 2 次，且无需关注：{names}。
  skillUse: 同一次运行中，调用各技能之后的开销与失败。未提供的成本按公开价格估算。{sampled, select, true {失败情况仅统计最新的运行。} other {}}
  failingTool: "{tool}（{failures, number}/{calls, number}）"
  neverUsed: "{skills, number} 个技能已安装但从未调用{tokens, plural, =0 {} other {，每次请求约占用 # 个 token 的上下文}}。"
  tokens: "{count, number} 个 token"
  harmlessLows: 警告或危险等级中有 {count, number} 个无需关注：其低分源于最近 7 天使用较少，或 shell 工具的常规退出码。
  withCaveat: "{level}（{caveat}）"
  scoreLags: "{name} 的评分仍为 {score}，因为评分也计入了修复前的调用。"
  alertLags: 告警“{title}”始于修复之前，积累足够的正常数据后才会关闭。
  lowUseProposals: 使用率低：{count, number} 个技能有待审查或归档。
  headings:
    needsAttention: 需要关注
    alerts: 告警
    fixes: 修复是否有效
    proposals: 待处理的建议
    changes: 与上一期相比
    levels: 健康等级
    top: 前五名
    skillUse: 技能的开销
    neverUsed: 从未使用
    lowUse: 使用率低
    all: 全部技能和工具
  columns:
    name: 名称
    kind: 类型
    health: 健康度
    calls: 调用
    failures: 失败
    checks_failed: 检查未通过
    refused: 被拒绝
    cancelled: 已取消
    success: 成功率
    rating: 评分
    id: 编号
    priority: 优先级
    proposal: 建议
    tokens: Token
    cost: 成本
    failingTools: 其间失败的工具
    inferred: 推断
    change: 变化
    level: 等级
    count: 数量
    share: 占比
  levels:
    healthy: 健康
    watch: 观察
    warning: 警告
    critical: 危险
    unused: 未使用
    insufficient_data: 数据不足
  caveats:
    failing: 但常失败
    slow: 但很慢
    low_rating: 但评分低
    routine_failures: 常规退出码
    low_use: 使用率低
  priorities:
    critical: 紧急
    warning: 警告
    info: 提示
  changes:
    worse: 变差
    better: 好转
    new: 新增
    quiet: 不再使用

agentReport:
  heading: 智能体
  agent: 智能体
  runs: 运行
  success: 成功率
  reward: 奖励
  mean: 均值
  interval: 95% 区间
  trend: 趋势
  duration: 耗时中位数
  cost: 成本
  costPerSuccess: 每次成功成本
  estimated: ~ 表示该成本部分或全部按标价估算。
  metrics: 指标均值：

analysis:
  trends:
    improving: 在改善
    declining: 在变差
    flat: 持平
    unknown: 数据不足
  noRecentRuns: 这段时间没有运行。最近一次在 {day}（UTC）：请选择包含该日的日期，或向 POST /v1/events 发送新的运行。
  noRuns: 还没有运行。请向 POST /v1/events 发送运行，例如 {example}。
  noRewards: 这些运行还没有{named, select, true { {reward}} other {奖励}}。请向 POST /v1/events 发送奖励，例如 {example}，或在智能体设置中选择奖励模板。
  tooFewRewards: 需要 30 次带有 {reward} 的运行才能寻找规律。请发送更多奖励，或选择更长的时间范围。
  sample: 基于抽样：{of, number} 次运行中最近的 {runs, number} 次。

transfers:
  evidence: "{to} 调用 {skill} 的失败率为 {toFigures}，而 {from} 为 {fromFigures}"
  compare: 比较 {from} 与 {to} 调用 {skill} 的方式：输入、密钥和说明。记录中的技能版本、模型和提示词没有差别。
  adopt: 在 {to} 中试用 {from} 的做法：{changes}。两者的任务也可能不同，请核对结果。
  inPlaceOf: "{wanted}（现为 {present}）"
  settings:
    version: 技能版本
    model: 模型
    prompt: 提示词

patterns:
  traits:
    failed: "{kind} {name} 失败"
    version: 提示词版本 {name}
    model: 模型 {name}
    repeated: "{kind} {name} 调用 {threshold, figure} 次或以上"
    used: 使用了{kind} {name}
    sequence: "{name} 之后紧接着调用 {next}"
    metric_true: "{name} 为真"
    metric_high: "{name} 高于 {threshold, figure}"
    metric_low: "{name} 低于 {threshold, figure}"
    slow: 耗时超过 {threshold, duration}
    fast: 耗时少于 {threshold, duration}
    word: 任务提到{words}
  hiddenWord: 某个词
  choices:
    version: 提示词版本
    model: 模型
  advice:
    failed: 修复 {name} 的失败，或告诉智能体失败后如何补救
    replace: 试用{what} {winner} 来代替 {loser}
    choose: "{better, select, true {在更多运行中试用{what} {name}} other {用其他{what}与 {name} 做对比实验}}"
    repeated: "{better, select, true {试验一个允许智能体多次调用 {name} 的提示词} other {检查智能体是否在反复调用 {name}，并告诉它该换什么办法}}"
    used: "{better, select, true {试验一个引导智能体使用 {name} 的提示词} other {检查智能体何时选用 {name}，以及如何处理其结果}}"
    sequence: "{better, select, true {试验一个要求在 {name} 之后调用 {next} 的提示词} other {检查智能体为何在 {name} 之后直接调用 {next}}}"
    compare: "{better, select, true {看看“{trait}”的运行有何不同，并在其他运行中尝试} other {查看“{trait}”的运行，找出问题所在}}"
    word: 为提到{words}的任务补充指引或示例
  evidence: "{contrast}{hasError, select, true {最常见的错误：“{error}”。} other {}}这只是相关，不能说明因果{mayReflectTask, select, true {，也可能只反映任务的类型} other {}}。"
  examples: 示例运行：{ids}。
  contrast: "{trait}：{withinTask, select, true {在同一任务内，} other {}}{reward} {better, select, true {较好} other {较差}}（{runs, number} 次运行的均值为 {mean, figure}，其余 {otherRuns, number} 次为 {otherMean, figure}；相差 {difference, signed}，95% 区间 {interval}）。"
  complaints: "{trait}：在 {reward} 为差评的运行中占 {share, percent}，在没有评分的运行中占 {unratedShare, percent}。"
  pricedChoice: 使用{what} {name} 时为 {cost}（{runs, number} 次运行中 {rate, percent} 成功）
  cheaperChoice: 每次成功的成本，{to}，{from}。30 天内合计相差 {saving}，不过两者面对的任务可能不同

experiments:
  title: 实验
  columns:
    version: 版本
    runs: 运行
    mean: 均值
    lift: 相对基准
    traffic: 流量
    result: 结果
  statuses:
    running: 进行中
    paused: 已暂停
    decided: 已有结论
    stopped: 已停止
  drops:
    worse: 很可能更差
    no_useful_gain: 没有明显提升
    not_reporting: 未上报
  winner: 胜出
  measures:
    failure_rate: 失败率
    latency: 典型耗时
    cost: 平均成本
  stops:
    stop: 得出结论前已由人工停止。
    promote: 得出结论前有人上线了一个版本，实验随之停止。
    rollback: 得出结论前有人回滚了提示词，实验随之停止。
  notRandomised: 这不是随机对照的结果：各版本面对的任务、模型或日期可能不同。要确认结论，请做一次实验。
  lift: "{lift, signed}（{interval}）"
  conclusions:
    promoted: "{win}，已上线。"
    rolled_back: 复测中 {leader} 在 {reward} 上胜过 {incumbent}，相差 {lift}，提示词已回滚到该版本。
    proposed: "{win}；是否上线由人工决定。"
    held: "{win}，但触发了护栏，未上线。"
    incumbent_won: 所有挑战版本的 {reward} 都落后，保留 {incumbent}。
    no_difference: 没有差异：挑战版本的 {reward} 都没有明显提升，保留 {incumbent}。
    heldForJudge: "{win}，但依据只有评审模型的打分，未上线。"
  paused: 分流与权重不符，实验已暂停；全部流量使用 {incumbent}。
  early: 为时尚早：目前只有 {rewards, number} 条 {reward} 奖励。
  running: "尚无结论：{leader} 与 {incumbent} 的 {reward} 相差 {lift}；{runs, plural, =0 {下次检查时应可得出结论} other {大约还需要 # 次运行}}。"
  heldBack: 在有评分的运行中，{leader} 的 {reward} 领先 {lift}；但缺失的评分也可能造成这一差距，因此{ended, select, true {保留 {incumbent}} other {暂不下结论}}。
  silent: 没有结论：{leader} 缺少奖励，保留 {incumbent}。
  warnings:
    split_mismatch: "{version} 被分配了 {assigned, number} 次，而按权重应约为 {expected, number} 次。"
    missing_rewards: 奖励缺失不均：{version} 有 {share, percent} 的运行收到奖励，基准版本为 {incumbent_share, percent}。
    guardrail: 护栏：{version} 的{measure}为 {challenger}，基准版本为 {incumbent}。
    no_rewards: "{reported, plural, =0 {还没有运行上报 assignment。每次运行都须带上 resolve 返回的 assignment。} other {已上报的 # 次运行都还没有这项奖励，请检查名称。}}"
    clamped: "{share, percent} 的奖励超出范围，按范围端点计算。"
    explains_lead: "{version} 只有 {share, percent} 的运行有评分，基准版本为 {incumbent_share, percent}。要等它的好评明显更多、差评明显更少，才算胜出。审阅队列的随机样本无需这项检查。"
    no_costs: "{version} 或基准版本带有成本的运行太少。请发送 cost_usd，或价格已知的模型的 token 数。"
    unchecked_judge: 尚未证明评审模型 {judge} 与人工判断一致。请在审阅页面为随机样本评分。
  wins:
    better: "{leader} 在 {reward} 上胜过 {incumbent}，相差 {lift}"
    cheaper: "{leader} 与 {incumbent} 一样好，且便宜 {saving, percent}：{reward} 相差 {lift}。它已胜出"
  notCheaper: 没有挑战版本被证明在 {reward} 上一样好且更便宜，保留 {incumbent}。
  saving: "{saving, percent}（{low, percent} 至 {high, percent}）"
  outlook:
    forecast: 按当前流量（每天 {runsADay, figure} 次运行，其中 {rated, percent} 有评分），{assuming}，大约需要 {days, number} 天（{runs, number} 次运行）才能得出结论。
    ifGain: 若挑战版本好出 {gain, figure}
    ifATenth: 若挑战版本好出范围的十分之一
    ifAsGood: 若挑战版本一样好
    measured: 按当前流量，大约还需要 {days, number} 天。
    tooLong: 实验最长持续 {most, number} 天，因此很可能得不出结论。请让更多运行获得评分、添加评审模型，或用 agentvitals eval 比较版本。
    noTraffic: 此前一周该提示词没有运行，暂时无法估计需要多少天。
    noRewards: 此前一周没有运行收到 {reward} 奖励，暂时无法估计需要多少天。

refusals:
  summary: "发往 {path} 的 {count, number} 个请求{inPart, select, true {只保存了一部分} other {被拒绝}}。最近一次的答复：“{detail}” {fix}"
  correct: 请在发送端改正答复中指出的问题。
  protocol: 请把 OTEL_EXPORTER_OTLP_PROTOCOL 设为 http/protobuf 或 http/json，并把 OTEL_EXPORTER_OTLP_COMPRESSION 设为 gzip 或 none。
  key: "请{isOtlp, select, true {把 OTEL_EXPORTER_OTLP_HEADERS 设为 Authorization=Bearer KEY} other {设置 AGENTVITALS_KEY}}，密钥用 `agentvitals keys create` 生成。"
  role: 请给发送端一个角色为 ingest 或 agent 的密钥。
  smaller: "{isOtlp, select, true {请调低 OTEL_BSP_MAX_EXPORT_BATCH_SIZE，或 Collector 的 send_batch_max_size} other {请减少每个请求中的事件数}}。"
  rate: 请调高 requests_per_minute 设置，或改用更大的批次。
  room: 请设置 retention_days，或删除部分数据。
  busy: 发送端会重试。如果持续出现，请减少同时发送的大请求，并查看服务器日志。

storage:
  size: 数据库已用 {used}，上限 {limit}{hasForecast, select, true {，按当前增速约 {days, number} 天后写满} other {}}。{isOk, select, true {} other {请设置 retention_days，或删除部分数据。即将写满时，最早的运行步骤会被删除。在 Cloudflare 上，写满后最早的事件会随之过期。}}
  grouped: "{hasAgent, select, true {智能体 {agent} } other {未注明智能体的发送方}}的{kind, select, skill {技能和工具名称} reward {奖励名称} metric {指标名称} usage_skill {用量中的技能名称} model {模型名称} prompt {提示词名称} other {提示词版本}}已超出配额，新的名称会合并计数，最近一次计为 {countedAs}。请把名称中的 ID 和 URL 移到 metadata 中。"
  runSetAside: "{agent} 的运行 {run} {cause, select, too_many_rewards {奖励过多，计数时未包含这些奖励} too_much_usage {模型调用过多，计数时未包含这些调用} other {无法计数，原因见服务器日志}}。删除该运行即可清除此提示。"
  callSetAside: "{agent} 的一次调用无法计数，已搁置。原因见服务器日志。"
  patternsSetAside: 在 {agent} 的运行中查找规律失败，已搁置。原因见服务器日志。
  andMore: "另有 {count, number} 项，见“设置 → 数据”。"

# Errors

errors:
  erasedVersion: "{prompt} 的版本 {version} 已被清除，请启用其他版本。"
  noAdminKey: 此部署没有管理员密钥。请用 `wrangler secret put AGENTVITALS_ADMIN_KEY` 设置。
  wrongKey: 密钥错误或已被撤销。可用 `agentvitals keys create` 创建新密钥。
  otherOrigin: 其他来源的页面不能使用此会话，请改用密钥。
  noKey: "未提供密钥。请添加请求头 `Authorization: Bearer KEY`。"
  sessionEnded: 会话已结束，请重新登录。
  unknownKey: 没有编号为 {id} 的密钥。
  overRateLimit: 此密钥已超出每分钟 {limit} 次请求的上限，请稍后再试。
  wrongRole: 此操作需要角色为 {roles} 的密钥；当前密钥的角色是 {role}。
  boundKey: 此密钥绑定于智能体 {agent}，无法访问其他智能体。
  bodyTooLarge: 请求内容解压后超过 {limit} 的上限，请减少内容。
  databaseSilent: 数据库没有响应，请重试。
  restoreUnderWay: 正在恢复数据，未保存任何内容。若恢复已中断，请重新执行。
  databaseFull: 数据库已满，未保存任何内容。最早的事件正在过期以腾出空间，请重新发送。如果仍然已满，请删除部分数据。
  diskFull: 数据目录所在的磁盘已满，未保存任何内容。请释放磁盘空间、设置 retention_days，或删除部分数据。
  overDailyQuota: D1 免费套餐今日的行数已用完。请升级套餐，或在 UTC 零点后重试。
  unexpected: 服务器发生意外错误，原因见其日志。
  badPattern: redaction_patterns：不是有效的 RE2 正则表达式（{reason}）
  tooManyAgents: 一个部署最多容纳 {most} 个智能体，请先删除一个。
  agentSettingsTooLarge: "智能体的设置总共不能超过 256 KB。发送 `metadata: null` 可清空该字段。"
  templateTwice: "{place}：{name} 重复了，请换一个名称。"
  partOfItself: "{place}：{part} 不能是它自己的组成部分。"
  partListedLate: "{place}：请把 {part} 的模板放在使用它的 blend 之前。"
  partWithoutRange: "{place}：{part} 没有范围，请先为它设置奖励范围。"
  unknownRun: 运行 {id} 不存在。
  unknownProposal: 建议 {id} 不存在。
  winnerOutdated: "{version} 胜出之后，{prompt} 的当前版本已经改变。请手动上线，或重新实验。"
  unknownAgent: 智能体 {agent} 不存在。
  unknownReward: "{agent} 的运行都没有奖励 {reward}。已有的奖励：{known}。"
  unknownBaseline: "{agent} 带有 {reward} 的运行都没有使用版本 {version}。已有的版本：{known}。"
  unknownExperiment: 实验 {id} 不存在。
  currentAsChallenger: "{version} 是当前版本，总会参加实验。请另选一个版本。"
  tooManyChallengers: 选了 {count, number} 个挑战版本，最多 {most, number} 个。
  justChanged: "{prompt} 的当前版本刚刚改变。请核对后重新开始。"
  experimentOpen: "{prompt} 已有未结束的实验 {id}（{status}）。请先停止它，或等待其结论。"
  nothingToRollBack: "{prompt} 无法回滚：{version} 之前没有上线过其他版本。"
  unknownPrompt: 提示词 {prompt} 不存在。添加它的第一个版本即可创建。
  unknownVersion: "{prompt} 没有版本 {version}。最新的版本：{newest}。"
  secretInTemplate: 模板中含有机密信息（{secret}）。请用变量代替，并在运行时填入。
  labelTaken: "{prompt} 已有内容不同的版本 {label}。版本不可修改，请使用新的标签。"
  unknownIssue: 问题 {id} 不存在。
  unknownReport: 报告 {id} 不存在。
  expiryPassed: 到期时间 {time} 已过，请选择更晚的时间
  unknownShare: 没有编号为 {id} 的分享链接。
  linkExpired: 此链接已过期。请向发送者索取新的链接。
  linkRevoked: 此链接已被撤销或不存在。请向发送者索取新的链接。
  allRejected: 所有事件均被拒绝。事件 {index}：{reason}
  noWebhook: 尚未设置 Webhook，请先保存它的地址。
  webhookFailed: 消息未能送达，原因：{reason} 请检查 Webhook 地址。
  noRewards: "{agent} 的运行都没有奖励。请发送奖励，或由运行的 success 字段生成：向 {path} 发送 PUT 请求，内容为 {body}。"
  tooFewVersions: "{agent} 带有 {reward} 的运行{count, plural, =0 {都没有 prompt_version} other {只有一个 prompt_version：{version}}}。对比需要两个版本。"
  experimentEnded: 实验 {id} 已经结束。{verdict}
  tooManySteps: "{prompt} 最多只能回滚 {steps, number} 步，到 {version}。"
  promptFull: "{prompt} 已满：一个提示词最多容纳 {versions, number} 个版本或 {megabytes, number} MB。请换一个名称继续。"
  unknownSkill: "{hasAgent, select, true {{agent} } other {}}没有调用或登记过名为 {name} 的{kind, select, skill {技能} tool {工具} other {技能或工具}}。"
  extraVariables: "{version} 需要变量 {names}，而当前版本 {current} 不需要，调用方可能不会提供。请先修改调用方，再手动上线。"
  untranslated: 请求未能完成：{detail}
  marginWithoutGoal: margin：仅在目标为 cheaper 时适用。
  secretInConfig: config：含有机密（{secret}）。请让智能体从环境变量中读取。
  promptMoved: "{prompt} 已被修改，当前版本为 {version}。本次操作未执行。请刷新后再决定。"
  promptExists: 名为 {prompt} 的提示词已存在。请打开它添加版本，或换一个名称。
  proposalMoved: 这条建议的状态已经改变。本次操作未执行。请刷新后再决定。
  cannotBringBack: 只有已忽略且未被新建议取代的建议才能恢复。
  futureReport: 按 UTC 计，{day} 尚未开始，没有可归档的内容。
  noRewardedRuns: "{prompt} 还没有带奖励的运行，无从学习。请发送注明此提示词的运行，并为其中一些评分。"
  noRoomToImprove: 当前版本最近的运行在 {reward} 上都没有不足，无需改进。
  noExamples: 未设置模型，而最好的运行中也没有新的示例。请设置模型，或发送带有任务和输出的运行。
  noRevision: 模型没有写出可用的修订。请重试，或给它一个目标。
  modelUnavailable: 模型响应超时，或今天的调用次数已用完。请稍后再试。
  issueMoved: 这个问题在此期间已被更改，本次未做任何操作。请刷新后再决定。

invalid:
  field: "{path}：{fault}"
  required: 不能缺少
  wrongType: 必须是{type, select, string {文本} number {数字} int {整数} boolean { true 或 false} array {数组} object {对象} record {对象} other { {type}}}
  unknownFields: 未知字段 {names}
  oneOf: 必须是 {values}
  or: " 或 "
  tooSmall: "{inclusive, select, true {不能小于} other {必须大于}} {bound}"
  tooBig: "{inclusive, select, true {不能大于} other {必须小于}} {bound}"
  tooShort: 长度不能小于 {bound}
  tooLong: 长度不能超过 {bound}
  other: 无效（{reason}）

brokenRules:
  empty: 不能为空
  date: 必须是日期，例如 2026-04-03
  number: 必须是数字
  timeZone: 不是有效的时区，应形如 UTC 或 Asia/Shanghai
  address: 必须是 http 或 https 地址
  label: 必须以字母或数字开头和结尾，中间只能有字母、数字、空格和 . _ + @ -，例如 v2.0
  agentRequired: 智能体密钥必须填写此项
  agentForbidden: 只有 agent 和 ingest 密钥可以绑定智能体
  aboveMin: 必须大于最小值
  challenger: 至少需要一个挑战版本
  success: 必须是 true、false 或 unknown

# The site

charts:
  noData: 此范围内没有数据。
  sparkline: 调用 {total} 次，失败 {failed} 次
  day: 日期（UTC）
  eachUtcDay: 按 UTC 日统计
  failed: 失败
  didNotFail: 未失败
  failureRate: 失败率
  successHint: 仅计结果已知的调用；色带为可信范围

common:
  settings: 设置
  overview: 概览
  key: 密钥
  mean: 均值
  runs: 运行
  successRate: 成功率
  success: 成功率
  duration: 耗时
  cost: 成本
  reward: 奖励
  agents: 智能体
  name: 名称
  rewards: 奖励
  range: 范围
  task: 任务
  metrics: 指标
  skillOrTool: 技能或工具
  template: 模板
  save: 保存
  saved: 已保存
  verdict: 结论
  alerts: 告警
  status: 状态
  version: 版本
  versions: 版本
  experiments: 实验
  agent: 智能体
  promoteVersion: 上线 {version}
  prompt: 提示词
  proposals: 建议
  skills: 技能
  prompts: 提示词
  reports: 报告
  change: 变更
  report: 报告
  skillsAndTools: 技能和工具
  outcome: 结果
  time: 时间
  succeeded: 成功
  failed: 失败
  calls: 调用
  auditLog: 审计日志
  action: 操作
  jobs: 定时任务
  revoke: 撤销
  label: 备注
  created: 创建时间
  keys: 密钥
  savedNotice: 已保存。
  shareLinks: 分享链接
  failures: 失败
  satisfaction: 满意度
  history: 历史
  confirmServe: 从现在起使用 {version}？
  numberedExperiment: 实验 {id}
  howScored: 得分如何计算
  meanOf: "{name} 均值"
  interval: 95% 区间
  trend: 趋势
  medianTime: 耗时中位数
  costASuccess: 每次成功成本
  markFixed: 标记为已修复
  ignore: 忽略

controls:
  simulatedData: 模拟数据
  more: 还有 {count, number} 项
  copied: 已复制
  copy: 复制
  firstPage: 第一页
  nextPage: 下一页
  switchTheme: 切换浅色与深色
  range: 时间范围
  shortDays: "{days}天"
  lastDay: 截止日期（UTC）
  loading: 加载中…
  thisCannotBeShown: 无法显示
  notFound: 未找到
  thisDidNotLoad: 加载失败
  tryAgain: 重试
  tableCaption: 表格：{caption}
  someRows: "{shown, number} / {total, number} 行"
  showMore: 显示更多
  noAnswer: 服务器没有响应，请确认它正在运行。
  answered: 服务器返回了 {status, number}。
  partFailed: "{part}未能加载。"
  inUtc: "{period}（UTC）"
  noCallsInPeriod: 这段时间没有调用
  chooseAnotherPeriod: 请选择更长的时间范围，或另一个截止日期。
  allDays: 全部
  olderData: 另有更早的数据，始于 {day}。
  showAllDays: 全部显示

counts:
  rows: "{count, number} 行"
  runs: "{count, number} 次运行"
  unseenExamples: "{count, number} 个未见过的样例"
  calls: "{count, number} 次调用"
  skills: "{count, number} 个技能"
  tools: "{count, number} 个工具"
  ratings: "{count, number} 次评分"

shell:
  skipToContent: 跳到正文
  pages: 页面
  signOut: 退出登录
  jobsOverdue: 以下任务已逾期：{names}。告警可能延迟。
  jobsFailed: 以下任务上次运行失败：{names}。本页内容可能已过时。
  seeWhy: 查看原因
  dataSettings: 数据设置
  whatIsWrong: 哪里有问题？
  whatHappened: 发生了什么？
  didItHelp: 是否见效？
  warnings: 服务器的警告

agentsPage:
  bandHint: 色带为可信范围
  cumulativeOf: "{name} 累计"
  sum: 总和
  median: 中位数
  estimatedHint: 部分按标价估算。
  roiHint: （价值 − 成本）/ 成本
  daily: 当日
  soFar: 累计
  byDay: 每日
  promptVersionHint: 虚线表示提示词版本变更
  tokensIn: 输入 token
  outputTokens: 输出 {tokens}
  costEstimated: 成本（估算）
  perSuccess: 每次成功 {cost}
  ownRewardHint: 各自有不同的奖励，不同奖励的均值不可比较。
  noAgentsYet: 还没有智能体
  someWithoutRuns: 部分智能体在此范围内没有运行。要查看更早的运行，请选择更长或更早的范围。
  lowerIsBetter: 越低越好
  inferred: 推断
  pastRange: "{share} 超出"
  outsideRange: "{count, number} 个超出范围，未计入"
  count: 数量
  byPromptVersion: 按提示词版本
  byModel: 按模型
  commonestTasks: 最常见的任务
  meanTime: 平均耗时
  metric: 指标
  with: 有
  without: 无
  difference: 差值
  exampleRun: 示例 {number, number}
  patternsTitle: 好与差的运行有何共同点
  runsWith: 特征
  withinTask: （同一任务内）
  scored: 表现
  better: 较好
  worse: 较差
  examples: 示例
  patternsHint: 这些是偶然无法解释的相关，并非因果。
  suggestions: 建议
  noPatterns: 没有发现超出偶然的规律。
  skillEffectsTitle: 有无各技能时的奖励
  skillEffectsHint: 较难的任务可能会用到不同的技能。
  remove: 移除
  rewardTemplates: 奖励模板
  addTheTemplate: 添加模板
  higherIsBetter: 越高越好
  rewardRanges: 奖励范围
  rangesHint: 超出范围的值会被拒绝。
  setTheRange: 设置范围
  lowest: 最小值
  highest: 最大值
  direction: 方向
  whatReportsShow: 报告显示的内容
  targetReward: 目标奖励
  targetRewardHint: 留空则取最常见的。
  listHint: 用逗号分隔，留空则为全部。
  templatesHint: 这些设置同样适用于该智能体已有的运行。
  failsForAll: 对所有智能体都失败
  failsForSome: 对部分智能体失败
  notCompared: 未比较
  noClearDifference: 没有明显差别
  failsLeast: 失败率最低
  failsMost: 失败率最高
  sharedSkillsAndTools: 共用的技能和工具
  sharedSkillsHint: 出现过失败的：是对所有智能体，还是只对某一个？
  worthCopying: 值得借鉴

alertsPage:
  callsADay: 每天 {calls} 次
  openTag: 告警
  recovered: 已恢复
  explains: 导致了
  explainedBy: 原因
  theNewNormal: 已成常态
  noMoreData: 没有新数据

auditPage:
  fields: 字段
  result: 结果
  emptyTitle: 还没有任何变更
  emptyHint: 修改密钥、设置、提示词或建议后，记录会显示在这里。

dataSettingsPage:
  size: 容量
  growthADay: 每日增长
  daysLeft: 距写满天数
  eventsHaveExpiredBefore: 此前的事件已过期
  sizeOverTime: 容量变化
  confirmRetention: "{days} 天以前的原始事件将被永久删除。确定继续？"
  retentionTitle: 保留期限
  retention: 原始事件保留天数
  retentionHint: 得分、图表和报告不受影响。留空表示全部保留。
  sizeLimitInMb: 容量上限（MB）
  limitHint: 容量告警以此为准。留空则使用 D1 的上限。
  privacy: 隐私
  privacyHint: 仅对此后的事件生效。
  storeSteps: 保存每次运行的步骤：span、消息、参数和结果
  inBucket: 存储桶中的步骤
  storeContent: 保存任务、输出、错误、评论和元数据
  redact: 保存前隐去密钥和个人信息
  moreToHide: 其他要隐去的内容
  patternsHint: 每行一个 RE2 正则表达式。无论是否勾选上方选项都会生效。
  whatIsStored: 存储的数据

evalPage:
  lead: 智能体的两个版本，在同一批用例上运行。
  baseline: 基准版本
  candidate: 候选版本
  change: 变化
  cases: 用例
  casesHint: 有变化的用例排在前面，并列出两个回答。点击得分可查看对应的运行。
  verdicts:
    better: 更好
    worse: 更差
    no_worse: 不更差
    undecided: 尚无结论
experimentsPage:
  better: 更好
  worse: 更差
  unclear: 不明确
  againstTheBaseline: 相对基准
  pairedTasks: 配对任务
  baseline: 基准
  version: 该版本
  baselineMean: 它的 {reward} 均值为 {mean}，共 {runs}。
  disagreements: 结果不一致的任务
  betterAndWorse: "{version} 在 {better, number} 个任务上更好，在 {worse, number} 个上更差。"
  tasks: 任务
  comparePastRuns: 对比历史运行
  compareLead: 用已记录的运行对比提示词版本，按任务配对。
  compare: 对比
  rewardOptional: 奖励（可选）
  baselineVersionOptional: 基准版本（可选）
  chooseAnAgent: 请选择智能体
  needsTwoVersions: 它的运行需要至少有两个不同的 prompt_version。
  confirmStop: 不等结论就停止这个实验？
  stop: 停止
  wonExperiment: 在实验 {id} 中胜出。
  startedByRequest: 手动发起
  startedByNewVersion: 新版本（已开启 ab_test）
  startedByFall: 自动上线后奖励下降
  lowerIsBetter: ，越低越好
  setUp: 设置
  allocation: 分流方式
  even: 均分
  adaptive: 自适应
  theWinner: 胜出版本
  goesLive: 自动上线
  waitsForAPerson: 等待人工上线
  guardrails: 护栏
  none: 无
  startedBy: 起因
  started: 开始时间
  ended: 结束时间
  experiment: 实验
  lead: 把线上流量分给提示词的各个版本，直到证据足以下结论。随时查看都不影响结论的可靠性。
  noExperimentsYet: 还没有实验
  emptyHint: 从有两个版本的提示词开始一个实验
  overTime: 随时间的变化
  againstTheIncumbent: 相对基准
  differenceHint: "{reward} 的差值。区间在任何时刻查看都成立。"
  traffic: 流量
  trafficHint: 各版本在新运行中所占的比例。
  incumbent: 基准
  rewarded: 有奖励
  goal: 目标
  goals:
    better: 更好
    cheaper: 一样好，且更便宜
  margin: 允许的损失
  judge: 评审模型
  maxTraffic: 挑战版本的流量上限
  costARun: 每次运行的成本
  saves: 节省 {saving}
  promptOptional: 提示词（可选）
  ofPromptAgainst: "{prompt}：与版本 {version} 相比"
  olderLeftOut: 只比较了最新的运行和版本。
  hasWarning: 它的实验带有警告。

costs:
  costWithUnpriced: "{cost}，另有 {tokens} 个 token 未计价"
  onlyUnpriced: "{tokens} 个 token 未计价"

generalSettingsPage:
  languageAndTime: 语言和时间
  language: 语言
  languageHint: 用于报告、告警和 Webhook 消息。选择 English 时，网站跟随读者的浏览器语言。
  timeZone: 时区
  timeZoneHint: 仅用于时间不带时区偏移的事件。页面按读者所在时区显示时间。
  rateLimit: 速率限制
  requestsAMinute: 每分钟请求数
  rateLimitHint: 按密钥分别计算，部署自带的管理员密钥不受限制。
  languageModel: 语言模型
  callsADay: 每日调用次数
  modelCallsHint: 优化器和模型评审每天最多可调用的次数。
  prices: 模型价格
  pricesHint: 每百万 token 的美元价格，用于新模型和私有模型。它们优先于标价，已存的运行会重新计价。清空名称即可删除该行。
  priceFields:
    model: 模型
    input: 输入
    output: 输出
    cached: 缓存读取
    cache_write: 缓存写入
    cache_write_1h: 一小时缓存写入

historyPage:
  lead: 已修复的、已自行结束的，以及已搁置的事项。
  none: 这里还没有内容
  views:
    fixed: 已修复
    alerts: 历史告警
    resolved: 不再需要
    aside: 已搁置
  hints:
    fixed: 标记为已修复或已采纳的事项会列在这里，并说明是否见效。
    alerts: 已关闭的告警。未解除的告警在概览中。
    resolved: 原因已消失的建议。如果是你的修改解决了它，标记为已采纳即可得到结论。
    aside: 被忽略的事项可以从这里恢复。

issuesPage:
  title: 问题
  fixed: 已修复
  notListed: 这段时间内没有这个问题
  sessionsHit: 会话
  outOf: 共 {total, number} 个
  cost: 费用
  time: 耗时
  project: 项目
  agent: 智能体
  error: 错误
  names: 从未使用
  firstSeen: 首次出现
  lastSeen: 最近出现
  fix: 修复
  howToApply: 也可以在项目目录中运行这条命令来写入：
  hit: 出现该问题
  notHit: 未出现
  examples: 最近的相关运行
  allRuns: 全部相关运行

jobsPage:
  running: 运行中
  overdue: 已逾期
  overdueHint: 定时触发器没有触发，或工作量超出了单次运行的上限。
  notRunYet: 尚未运行
  weighsAndDecidesExperiments: 调整实验权重并得出结论
  updatesAlerts: 更新告警和最新报告
  checksEverySkill: 检查所有技能
  reviewsWhatToPropose: 审视并生成建议
  archivesTheMonthsReport: 归档月报
  packsSteps: 按运行打包新的步骤，并在接近容量上限时腾出空间
  deletesEventsPastRetention: 删除超过保留期限的事件
  readsRuns: 设置了模型时，抽样阅读运行，找出没有报错的问题。
  writesCandidatePrompts: 生成候选提示词
  every5Minutes: 每 5 分钟
  daily: 每天 03:00
  weekly: 每周日 04:00
  monthly: 每月 1 日 09:00
  job: 任务
  scheduleUtc: 计划（UTC）
  lastOutcome: 上次结果
  lastRun: 上次运行
  lastSuccess: 上次成功
  runNow: 立即运行

keysPage:
  ingestRole: ingest：发送事件
  agentRole: agent：发送并读取自己的数据
  readRole: read：只读
  adminRole: admin：全部权限
  revoked: 已撤销
  confirmRevoke: 使用该密钥的程序将无法工作。确定撤销？
  role: 角色
  newKey: 新建密钥
  createHint: 为每个程序单独创建密钥，并只授予所需的最小权限。
  createKey: 创建密钥
  onlyForThisAgent: 仅限该智能体
  emptyTitle: 除管理员密钥外还没有其他密钥
  emptyHint: 为你的智能体创建一个 ingest 密钥。

overviewPage:
  waitingForFirstEvent: 等待第一个事件
  fromServerFolder: 在运行服务器的目录中执行：
  fromAnywhere: 或在任意位置执行（先将 AGENTVITALS_KEY 设为一个密钥，可在此创建：
  afterKeysLink: ）：
  share: 分享
  needsAttention: 需要关注
  new: 新增
  goneQuiet: 不再调用
  whatChanged: 变化
  healthAgainst: 健康度与 {period} 相比
  betterOrNew: 改善或新增
  nothingClearlyImproved: 没有明显改善的项目。
  worseOrGoneQuiet: 变差或不再调用
  nothingClearlyGotWorse: 没有明显变差的项目。
  improved: 已改善：
  byLevel: 按等级
  bestScores: 得分最高
  seldomUsed: 很少使用
  lowUseHint: 最近 7 天至多 2 次调用，且无需关注
  health: 健康度
  seeAll: 查看全部
  madeAt: 生成于 {time}
  periodBefore: 上期为 {figure}
  unknownOutcomes: 结果未知
  trends: 趋势
  worthDoing: 值得一做
  worthDoingHint: 完成修改后标记为已采纳，即可看到它是否见效。
  itsRuns: 查看相关运行
  seeItsFigures: 查看数据

promptsPage:
  textUnchanged: 文本和配置都没有改动。
  saveVersion: 另存为新版本
  addThePrompt: 添加提示词
  variableList: 变量：{names}
  variableHint: 变量写作 '{name}'。
  newLabel: 版本号（留空则自动编号）
  note: 备注
  offlineResult: 离线评测：{change}，共 {examples}（提升 {gain}）。
  current: 当前
  lineage: 版本谱系
  lineageHint: 每个版本都由它下方的版本修改而来。
  stopsExperiment: 进行中的实验会随之停止。
  rollBackTo: 回滚到 {version}
  currentVersionIs: 当前版本为 {version}。
  versionsHint: 所有运行的奖励均值。只有实验才是公平的对比。
  history: 历史
  editVersion: 编辑 {version}
  currentVersion: 当前版本
  openExperiment: 进行中的实验
  versions: 版本数
  currentSince: 上线时间
  lead: 版本一经保存不再改变；每个提示词有一个当前版本。
  noPromptsYet: 还没有提示词
  emptyHint: 推送一个包含 v1.0.txt 等文件的文件夹：
  newPrompt: 新建提示词
  startAnExperiment: 开始实验
  start: 开始
  testAgainst: 与 {version} 对比的版本
  theRewardThatDecides: 用于判定的奖励
  promoteTheWinnerAutomatically: 自动上线胜出版本
  splitTrafficEvenly: 平均分配流量
  textOnly: 仅文本
  changesFrom: 相对 {version} 的改动
  namedVersion: 版本 {version}
  compareWith: 对比版本
  variables: 变量
  added: 添加时间
  author: 作者
  created: 创建
  promoted: 上线
  rolledBack: 回滚
  by: 操作者
  why: 原因
  when: 时间
  marginHint: 以奖励的单位计。留空则为其范围的 5%。
  maxTrafficPercent: 挑战版本的流量上限，单位 %（可选）
  config: 配置
  configHint: 可选的 JSON，供智能体读取，例如模型和温度。
  configIsNotJson: 配置不是有效的 JSON：{cause}
  newVariables: " 它需要当前版本没有的变量：{names}。不提供这些变量的智能体将无法获取它。"
  askForBetter: 请求更好的版本
  askHint: 它根据带奖励的运行写成，在你实验或上线之前不会被使用。
  goal: 目标（可选）
  goalHint: 只有模型会读取它。未设置模型时，会把最好的运行添加为示例。
  writeCandidate: 写一个候选版本

proposalsPage:
  markAsApplied: 标记为已采纳
  dismiss: 忽略
  applied: 已采纳
  dismissed: 已忽略
  resolved: 已自行消除
  didTheFixesHelp: 修复是否见效？
  bringBack: 恢复
  startExperiment: 开始实验

publishedPage:
  completeWarning: 完整报告：其中引用了错误文本和任务中的词语，分享前请先检查。
  shareableNote: 本报告不含任务、输出、提示词或错误文本。
  thisLinkHasExpired: 此链接已过期
  linkRevoked: 此链接已被撤销或不存在
  askForNewLink: 请向发送者索取新的链接。
  agentHealthReport: 智能体健康报告

reportsPage:
  latest: 最新
  monthly: 月报
  requested: 手动生成
  period: 期间
  needAttention: 需要关注
  made: 生成时间
  download: 下载
  lead: 最新报告随数据更新；每月 1 日自动归档一份。
  noReportsYet: 还没有报告
  makeTheLatestReport: 生成最新报告
  archiveAReportNow: 立即归档一份报告
  archive: 归档
  archived: 已归档。
  days: 天数
  lastDay: 截止日期（留空为今天）

segments:
  concentrated: "{of, select, rewards {低奖励} other {出问题的运行}}{nearlyAll, select, true {几乎全部} other {大多}}集中在{dimension, select, release {发布版本} environment {环境} other {项目}} {value}"
  filtered: "本报告只涵盖符合以下条件的运行：{filter}。其中的告警来自对全部运行的监测。建议、实验和技能开销见未筛选的报告。"
  newestRuns: "符合条件的运行太多，无法全部汇总，因此这些数字只涵盖从 {day} 起最近的 {runs, number} 次。缩短天数即可涵盖全部。"
  newestCalls: "技能、工具以及上一时段的数字基于最近的 {calls, number} 次调用。"
  testOnly: 仅测试环境
  testOnlyHint: 这段时间没有其他运行，所以这些数字来自测试环境。
  session: 会话
  user: 用户
  project: 项目
  environment: 环境
  release: 发布版本
  testEnvironments: 测试环境
  testEnvironmentsHint: 用逗号分隔。其中的运行不计入默认的结论和实验。
  eraseTitle: 删除用户或会话
  eraseHint: 其运行、调用、奖励和步骤会被删除，并从所有数字和报告中去掉。
  eraseKind: 删除对象
  eraseName: 发送时的值
  erase: 删除
  eraseConfirm: 此操作无法撤销。确定删除吗？
  erased: 已删除。数据较多时，服务器会在几分钟内完成。

runSteps:
  title: 对话
  expandAll: 全部展开
  collapseAll: 全部收起
  firstFailure: 跳到第一个失败
  showMore: "再显示 {count, number} 个步骤"
  truncated: 这次运行的步骤太多，无法全部显示。
  none: 没有记录步骤。发送运行的 messages，或调用的 input 和 output，就能在这里看到。
  repeated: "之前的 {count, number} 条消息见上文。"
  arguments: 参数
  result: 结果
  input: 输入
  attributes: 属性
  tokens: "输入 {input, figure}，输出 {output, figure}"
  showWhole: "显示全部 {count, number} 个字符"
  session: "本会话共 {count, number} 次运行"
  wholeSession: 本会话的全部运行
  kinds:
    agent: 智能体
    model: 模型
    tool: 工具
    retrieval: 检索
    message: 消息
    other: 步骤
  outcomes:
    succeeded: 成功
    failed: 失败
    check_failed: 检查未通过
    refused: 被拒绝
    cancelled: 已取消
  signals:
    crashed: 崩溃
    step_limit: 达到步数上限
    loop: 陷入循环
    errors_in_a_row: 连续出错
    no_answer: 没有回答
    answered_after_failure: 失败后仍作答
    tool_failed: 工具失败
    refused: 被拒绝
    corrected: 被用户纠正
  roles:
    user: 用户
    assistant: 智能体
    system: 指令
    developer: 指令
    tool: 工具

runsPage:
  search: 任务、输出或错误中的词
  moreFilters: 更多筛选
  tool: 调用的工具
  failedTool: 失败的工具
  issue: 问题
  signal: 信号
  experiment: 实验
  testRuns: 测试运行
  asInVerdicts: 与评判口径一致
  sortBy: 排序
  concern: 可疑程度
  total: "{capped, select, true {超过 } other {}}{count, number} 次运行"
  filter: 筛选
  promptVersion: 提示词版本
  model: 模型
  any: 全部
  atLeast: 最低
  atMost: 最高
  tokensInOut: 输入 / 输出 token
  estimatedFromListPrices: 按标价估算
  value: 价值
  details: 详情
  output: 输出
  run: 运行
  metadata: 元数据
  fromTemplate: 模板 {template}
  outOfRange: 超出范围，未计入
  correctedFrom: 更正前为
  rateThisRun: 为这次运行评分
  ratingHint: 再次评分即为更正。
  rate: 评分
  rating: 评分
  fromMinToMax: "{min} 至 {max}"
  commentOptional: 评语（可选）
  noRewards: 暂无。奖励可以在运行数天后才到。
  noRunsMatch: 没有符合条件的运行
  clearTheFilters: 清除筛选条件
  noRunsYet: 还没有运行
  emptyHint: 一次运行就是智能体完成的一项任务。可以用 SDK 或 OTLP 导出器记录运行，也可以导入对话记录：
  lead: "~ 表示估算的成本。"
  unknown: 未知
  waitingRewards: 等待运行的奖励
  runOrTask: 运行或任务
  rewardValue: 数值
  newestOnly: 这里只列出最新的。
  waitingHint: 运行到达后即会计入。
  callsWithoutRuns: 发送时未带 run_id 的调用不属于任何运行。

settingsPage:
  shownOnce: 请立即复制：它只会显示这一次。
  general: 常规
  data: 数据
  adminsOnly: 只有管理员可以打开设置
  adminsOnlyHint: 请退出后使用管理员密钥登录。

sharesPage:
  confirmRevoke: 链接将立即失效。确定撤销？
  alwaysTheLatest: 始终为最新
  expires: 到期时间
  newShareLink: 新建分享链接
  createHint: 持有链接的人可以看到名称、得分、趋势、告警和建议，但看不到任务、输出、提示词或错误文本。
  createLink: 创建链接
  expiresIn: 有效期
  never: 永不过期
  nothingIsShared: 还没有分享
  emptyHint: 创建链接，即可把报告给没有密钥的人看。
  inDays: "{days, number} 天"
  statuses:
    expired: 已过期
    revoked: 已撤销
  periodAsItIsNow: "{period}，按现状归档"
  onlyHere: 此链接只能在这台电脑上打开。要给别人看，请部署服务器或发送导出的文件。

signInPage:
  signIn: 登录
  linkExpired: 该登录链接已被使用或已过期，请改用密钥登录。
  keyHint: 请使用管理员密钥或只读密钥。在服务器所在的机器上，以下命令会给出无需密钥的登录链接：

skillsPage:
  onlyThisAgentsCalls: 仅看该智能体的调用
  allAgents: 全部智能体
  leftOut: 不计入
  noScore: 已知结果或评分达到 5 次后才会给出得分。
  weightedMean: 加权平均
  capWhileFailing: 失败时的上限
  capEvidence: "{calls, number} 次调用中有 {failures, number} 次失败，成功率至多约为 {rate}。"
  score: 得分
  raisedForLowUse: 仅因使用少，分数不会低于 6。
  loweredForAttention: 需要关注时，分数低于 8。
  weighedByRun: 这些失败涉及 {runs, number} 次运行，每次运行最多按两次调用计。
  lowerOfTwo: 取两者中较低者：
  levelsHint: 8 分及以上为健康，6 分为观察，4 分为警告，更低为危险。
  dayByDay: 每日情况
  versionHint: 虚线表示版本变更
  durationHint: 仅计未失败的调用
  healthHint: 0 到 10 分，按截至当天的 30 天计算
  errors: 错误
  errorsHint: 按原因分组，数字和 ID 已遮蔽
  cause: 原因
  calls: 次数
  lastSeen: 最近出现
  byAgent: 按智能体
  notNamed: 未指明
  level: 等级
  callsOverTime: 调用趋势
  p95: p95 耗时
  lastUsed: 上次使用（UTC）
  searchByName: 按名称搜索
  allLevels: 全部等级
  kind: 类型
  tools: 工具
  nothingMatches: 没有匹配项
  noMatchHint: 清除搜索词或筛选条件以查看更多。
  failedCount: "{count, number} 次失败"
  checksFailedCount: "{count, number} 次检查未通过"
  refusedCount: "{count, number} 次被拒绝"
  cancelledCount: "{count, number} 次已取消"
  unknownCount: "{count, number} 次未知"
  inferredCount: "{count, number} 次为推断"
  lastUsedAt: 最近 {time}
  medianDuration: 耗时中位数
  mean: 平均
  nothingWrong: 没有发现问题。
  about: 简介
  updated: 更新时间
  installed: 安装时间
  targetDuration: 目标耗时
  otherFailures: 另有 {count, plural, other {# 次失败}}没有错误文本，或原因较少见。
  runsWhereItFailed: 它失败过的运行
  onlyCallsOf: 仅 {agent} 的调用
  onlyCallsIn: 仅环境 {environment} 中的调用

webhookPage:
  delivered: 已送达
  waiting: 等待发送
  givenUp: 已放弃
  message: 消息
  attempts: 尝试次数
  recentMessages: 最近的消息
  sendATestMessage: 发送测试消息
  itWasDelivered: 已送达。
  secret: 用于给消息签名的密钥
  urlHint: 告警触发或解除、报告归档时会通知该地址。留空表示不通知。
  address: 地址
  saveAndTest: 保存并发送测试消息

missingPage:
  title: 页面不存在
  back: 返回概览

reviewPage:
  title: 审阅
  lead: 为服务器挑选的运行评分。你的评分可用于决定实验，也能检验评审模型是否可信。
  views:
    sample: 随机样本
    concern: 最值得关注
    agreement: 评审一致性
  hints:
    sample: 从最近 7 天随机抽取。请尽量不要跳过，以保持样本公平。
    concern: 看起来最差的运行排在最前。这些评分与随机样本分开保存。
  question: 智能体做得好吗？
  whoIsRating: 由谁评分？
  yourName: 你的名字
  nameHint: 请勿填写电子邮箱。名字会随每条评分保存，此浏览器也会记住它。
  begin: 开始
  changeName: 更换名字
  needsAdmin: 评分需要管理员密钥。
  progress: "{reviewer}：已评 {rated, number} 条"
  nothingToRate: 最近 7 天没有等待评分的运行
  good: 好
  bad: 差
  skip: 跳过
  back: 上一条
  comment: 可先写评论（C）
  noOutput: 没有记录输出。
  steps: 步骤
  judgeNamed: 评审模型 {judge}
  shown: 它与人工判断一致，因此仅凭它的打分即可上线版本。
  notShown: 尚未证明它与人工判断一致，因此仅凭它的打分不会上线任何版本。这需要随机样本中 30 条已评分的运行（好差都有），且一致率达到 80%。
  onGoodRuns: 对好的运行的一致率
  onBadRuns: 对差的运行的一致率
  agreedOf: "{runs, number} 条中的 {agreed, number} 条；合理范围 {low, percent} 至 {high, percent}"
  disagreements: 判断不一致之处
  people: 人工
  reason: 评审模型的理由
  noJudge: 该智能体没有评审模型
  addJudge: 请在它的页面添加 judge 模板：
  failed: 失败
  allSteps: 查看全部步骤
