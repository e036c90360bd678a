import { scenario } from '../lab/scenario.mjs';
import { readReleased, surfaceOf } from '../released/surface.mjs';

scenario('the released surface', ['nx'], (context) => {
  it('is all still there, and what is new is on the list', async () => {
    const released = readReleased();
    const present = await surfaceOf(context.sandbox.path('node_modules/@codedecay/nx/dist'));
    expect({
      gone: released.filter((line) => !present.includes(line)),
      'not listed: run "npm run generate"': present.filter((line) => !released.includes(line)),
    }).toEqual({ gone: [], 'not listed: run "npm run generate"': [] });
  });
});
