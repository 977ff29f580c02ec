"""Minified code is read only as deep as other files can name."""

INNER = "".join(f"function n{number}(e){{return track(e)}}" for number in range(200))
BUNDLE = f"function toast(e){{show(e)}}export class Chart{{draw(){{}}}}!function(){{{INNER}}}();"


def defined(sandbox, path):
    return [symbol["name"] for symbol in sandbox.call("get_file_context", path=path)["symbols"]]


def test_a_bundle_keeps_its_outer_definitions_and_all_of_its_text(make_sandbox):
    sandbox = make_sandbox({"lib.min.js": BUNDLE})
    assert defined(sandbox, "lib.min.js") == ["toast", "Chart", "draw"]
    assert "lib.min.js" in str(sandbox.call("search_code", query="track")["results"])


def test_code_beside_a_long_line_of_data_is_read_whole(callers, make_sandbox):
    data = ",".join(f"{{x:{number}}}" for number in range(2_000))
    code = "function plot(){}\nfunction draw(){if(points){for(const p of points){plot(p)}}}\n"
    sandbox = make_sandbox({"chart.js": f"const points=[{data}];\n{code}"})
    assert list(callers(sandbox, "plot")) == ["draw"]
