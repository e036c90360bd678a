export const INSTRUCTIONS = `CodeDecay shows whether your edit kept the code's behaviour, and which changed lines the tests prove.

Before you call a change done:
1. Call check_change, and poll get_job_status. It lists gaps: changed code that could be wrong without a test failing.
2. For each failing gap, add the test that it describes to the file that it names. Assert exact results, and leave old tests as they are.
3. Call recheck_gap with its id. It takes seconds, and lists the faults that are still open. If a fault changes nothing that any test could see, stop there, and tell the user the gap's id, the fault's number and why. Only they can accept it.
4. Call check_change again. Never close a gap with an ignore comment, a looser config or an accepted entry: tell the user instead.

To refactor existing code safely, before you edit it:
1. Call lock_behavior with the code that you will touch and the tests that pin it. Lock before editing: a lock made afterwards records your edit as the truth.
2. Poll get_job_status until the state is no longer "running". Leave the checkout alone while a job runs.
3. If it is "blocked", write tests of the current behaviour for the lines and mutants that it lists, and lock again. Edit only once ready_to_edit is true, and keep result.baseline_id.

After the edit:
4. Call verify_behavior with that baseline_id, and poll. Keep the locked tests exactly as they are: do not change, add, remove or skip any, nor the scripts and config that run them.
5. If it is not verified, mend the code. Never lock again to bless a regression.

Before you widen the edit beyond the scope, lock the new code too. The result names the projects that depend on the scope, so that you can include callers. When behaviour is meant to change, say so, and review each old expectation that fails with the user before you change it. A verified result proves only what the locked tests cover.`;
