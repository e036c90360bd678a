import { scenario } from '../lab/scenario.mjs';

scenario('beside a broken plugin', ['nx', 'broken-neighbour'], (context) => {
  it("gives no pass and shows the neighbour's error, while the doctor still works", async () => {
    const { sandbox } = context;
    await sandbox.must('codedecay init --allow-commands');
    for (const command of [sandbox.gateCommand(), 'codedecay execute --base main']) {
      const { exitCode, output, ran } = await sandbox.run(command);
      expect([exitCode > 0, ran, output]).toEqual([
        true,
        [],
        expect.stringContaining('the neighbour is broken'),
      ]);
    }
    expect((await sandbox.must('codedecay doctor')).stdout).toContain('The tests run with Jest');
  });
});
