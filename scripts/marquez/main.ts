import { deleteDatabase, startDatabase, stopDatabase } from './database';
import { chosenInstance, type Instance } from './instance';
import { JarUnavailable, marquezJar } from './jar';
import { isUp, startServer, stopServer } from './server';

const EXIT_JAR_UNAVAILABLE = 3;
const COMMANDS = new Map(Object.entries({ up, status, down, reset }));

/** `up` and `status` print the address, and nothing else, on standard output. */
async function up(instance: Instance): Promise<void> {
  if (!(await isUp(instance))) {
    const jar = marquezJar();
    await stopServer(instance);
    console.error(`Starting Marquez, with its data and logs in ${instance.folder}…`);
    try {
      await startServer(instance, jar, await startDatabase(instance));
    } catch (error) {
      await down(instance);
      throw error;
    }
  }
  console.log(instance.url);
}

async function status(instance: Instance): Promise<void> {
  if (!(await isUp(instance))) throw new Error('Marquez is not running. Start it with "npm run marquez -- up".');
  console.log(instance.url);
}

async function down(instance: Instance): Promise<void> {
  await stopServer(instance);
  stopDatabase(instance);
}

async function reset(instance: Instance): Promise<void> {
  await down(instance);
  deleteDatabase(instance);
  await up(instance);
}

async function main(): Promise<void> {
  const command = COMMANDS.get(process.argv[2] ?? '');
  if (!command) throw new Error(`Usage: npm run marquez -- ${[...COMMANDS.keys()].join('|')}`);
  if (process.platform === 'win32') throw new Error('On Windows, run Marquez with "docker compose up".');
  await command(chosenInstance());
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = error instanceof JarUnavailable ? EXIT_JAR_UNAVAILABLE : 1;
});
