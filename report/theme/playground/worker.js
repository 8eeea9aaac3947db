// Python for a playground, on a thread of its own. It answers each message once.
const MOST_PRINTED = 10_000; // characters, for each press of Run
const address = (base64, type = "text/javascript") => `data:${type};base64,${base64}`;
let python, attempt, progress, room;

async function boot(files) {
  const fetchData = fetch;
  const body = async (name) => {
    const packed = files[`${name}.gz`];
    const { body } = await fetchData(address(packed ?? files[name], "application/octet-stream"));
    return packed ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  };
  // Pyodide asks for its files by their addresses, and gets them from the page.
  self.fetch = async (url) =>
    new Response(await body(`${url}`.split("/").pop()), { headers: { "Content-Type": "application/wasm" } });
  const { loadPyodide } = await import(address(files["pyodide.mjs"]));
  python = await loadPyodide({
    indexURL: "file:///python/",
    createPyodideModule: (await import(address(files["pyodide.asm.mjs"]))).default,
    env: { PYTHONUNBUFFERED: "1" },
  });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["libraries.zip", "driftbandits.zip"])
    python.unpackArchive(await (await fetch(name)).arrayBuffer(), "zip", { extractDir });
  attempt = python.pyimport("driftbandits.playground.attempt").attempt;

  const decoder = new TextDecoder();
  function write(bytes) {
    if (room >= 0) {
      const text = decoder.decode(bytes, { stream: true });
      const cut = text.length > room ? "\n[The rest is not shown.]" : "";
      postMessage({ printed: text.slice(0, room) + cut });
      room -= text.length;
    }
    return bytes.length;
  }
  python.setStdout({ write });
  python.setStderr({ write });
  python.setStdin({ stdin: () => null });
  return {};
}

/** Begin an attempt if one is given, and play one run. */
function play(given) {
  if (given) {
    progress?.close(); // which undoes what the last attempt did
    progress?.destroy();
    progress = attempt(given.heat, given.source, given.file, given.name);
    room = MOST_PRINTED;
  }
  return JSON.parse(progress.next().value);
}

onmessage = async ({ data }) => {
  try {
    postMessage(data.files ? await boot(data.files) : play(data.attempt));
  } catch (error) {
    const why = `${error.message ?? error}`.trim().split("\n").pop();
    postMessage({ error: `Python stopped (${why}). Run starts it again.`, broken: true });
  }
};
