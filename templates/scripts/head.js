document.documentElement.className = "js";
try { document.documentElement.dataset.theme = localStorage.getItem("polycop-theme") ?? ""; } catch {}
