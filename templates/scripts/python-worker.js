// Runs students' code in Pyodide. The page stops an endless loop by ending this worker.

/** @param {WorkerMessage} message */
const tell = (message) => postMessage(message);

/** @type {Map<string, Uint8Array>} */
const downloads = new Map();

/** @param {string} address */
const download = async (address) => {
  if (!downloads.has(address)) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${response.status} for ${address}`);
    downloads.set(address, new Uint8Array(await response.arrayBuffer()));
  }
  return downloads.get(address);
};

/** @param {string} folder */
const start = async (folder) => {
  // Pyodide only logs a download that fails, and then waits for ever.
  const ownFetch = fetch;
  globalThis.fetch = async (...request) => {
    const response = await ownFetch(...request).catch(() => null);
    if (!response?.ok) tell({ kind: "failure", failure: "offline" });
    return response ?? Response.error();
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(folder + name)),
  );
  const pyodide = await loadPyodide({ indexURL: folder, createPyodideModule });
  /** @type {(path: string, content: unknown) => void} */
  const write = (path, content) => {
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, content);
  };
  const libraries = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const [path, source] of Object.entries(modules)) write(`${libraries}/${path}`, source);
  const { run } = pyodide.pyimport("polycop.write.student.browser");
  return { pyodide, write, libraries, run, hasNumpy: false };
};

/** @type {Awaited<ReturnType<typeof start>> | undefined} */
let python;

/** @param {RunRequest} request */
const prepare = async ({ python: folder, files, before, code, checks }) => {
  const lacksNumpy = !python?.hasNumpy && /numpy/.test([before, code, checks].join());
  if (!python || lacksNumpy) tell({ kind: "loading" });
  const [ready, numpy, ...contents] = await Promise.all([
    python ?? start(folder),
    lacksNumpy && download(folder + "numpy.zip"),
    ...Object.values(files).map(download),
  ]);
  if (numpy) {
    ready.pyodide.unpackArchive(numpy, "zip", { extractDir: ready.libraries });
    ready.pyodide.runPython("import importlib; importlib.invalidate_caches(); import numpy");
    ready.hasNumpy = true;
  }
  // Each run starts with the course's files alone, in a folder that has a parent for "../data".
  ready.pyodide.runPython(`
    import os, shutil
    os.chdir("/")
    shutil.rmtree("/course", ignore_errors=True)
    os.makedirs("/course/lesson")
    os.chdir("/course/lesson")
  `);
  Object.keys(files).forEach((name, rank) => {
    ready.write(ready.pyodide.PATH.normalize(`/course/lesson/${name}`), contents[rank]);
  });
  return python = ready;
};

onmessage = async ({ data: request }) => {
  /** @type {RunFailure} */
  let failure = typeof WebAssembly === "object" ? "offline" : "old_browser";
  try {
    const { run } = await prepare(request);
    failure = "crashed";
    tell({ kind: "running" });
    /** @type {(text: string, isCut: boolean) => void} */
    const show = (text, isCut) => tell({ kind: "output", text, isCut });
    tell({ kind: "outcome", outcome: JSON.parse(run(JSON.stringify(request), show)) });
  } catch (error) {
    console.error(error);
    const isTooNew = error instanceof Error && /^(Syntax|Compile|Link)Error$/.test(error.name);
    tell({ kind: "failure", failure: isTooNew ? "old_browser" : failure });
  }
};
