"""References from markup to code, and from code to views. `HERE` marks each expected line."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from kundun.api import hookimpl
from kundun_contracts.frameworks import Framework, Provider

BLADE = "resources/views/page.blade.php"
CASES = {
    "blade code": (
        "can",
        {
            "a.php": "<?php function can() {}",
            BLADE: """
                {{ broken(
                @if(can('a)'))  HERE
                {{-- can() --}} @{{ can() }}
                @foreach(can() as $x) HERE
                <x-box :open="can()"/> HERE
                @php $a = can(); @endphp HERE
                {!! can() !!} HERE
            """,
        },
    ),
    "blade views": (
        "resources/views/parts/row.blade.php",
        {
            "resources/views/parts/row.blade.php": "",
            BLADE: "@include('parts.row') HERE\n{{ trans('parts.row') }}",
            "a.php": "<?php\nview('parts.row'); // HERE\n$this->mail('parts.row'); // HERE\n"
            "view('parts.' . $name); // HERE",
        },
    ),
    "blade components": (
        "app/View/Components/DatePicker.php",
        {"app/View/Components/DatePicker.php": "<?php", BLADE: "<x-date-picker/> HERE"},
    ),
    "eloquent scopes": (
        "scopeVisible",
        {
            "a.php": "<?php use Illuminate\\Model;\n"
            "class Page extends Model { function scopeVisible() {} }\n"
            "Page::visible(); // HERE"
        },
    ),
    "eloquent relations": (
        "Book.label",
        {
            "a.php": """
                <?php
                class Book { function label() {} } class Shelf { function label() {} }
                /** @property ?Book $sequel */
                class Page {
                    function home(): BelongsTo { return $this->belongsTo(Book::class)->old(); }
                    function cited() { return $this->hasMany(Book::class); }
                    function a() { $this->home->label(); } // HERE
                    function b() { $this->sequel->label(); } // HERE
                    function c() { foreach ($this->cited as $x) $x->label(); } // HERE
                }
            """
        },
    ),
    "a long list of magic properties": (
        "Book.label",
        {
            "a.php": "<?php class Book { function label() {} } class Box { function label() {} }\n"
            + "/**\n * @property Book $sequel\n"
            + " * @property Box $other\n" * 500
            + " */ class Page { function a() { $this->sequel->label(); } } // HERE"
        },
    ),
    "twig getters": (
        "getTitle",
        {
            "a.php": "<?php class Post { function getTitle() {} }",
            "templates/a.html.twig": "{{ post.title }} HERE\n{# post.title #} post.title",
        },
    ),
    "twig filters": (
        "euros",
        {
            "a.php": "<?php class E { function euros() {}\n"
            "function all() { new TwigFilter('price', [$this, 'euros']); } } // HERE",
            "templates/a.html.twig": "{{ sum|price }} HERE\nsum|price",
        },
    ),
    "plain php views": (
        "views/users/list.php",
        {"views/users/list.php": "<?= 1 ?>", "a.php": "<?php\n$this->show('users/list'); // HERE"},
    ),
    "django filters": (
        "as_euros",
        {
            "tags.py": "register = Library()\n@register.filter(name='price')\ndef as_euros(): ...",
            "templates/a.html": "{{ sum|price }} HERE\n{% comment %}\n"
            "{{ a|price }}{% endcomment %}",
        },
    ),
    "django members": (
        "Check.last_seen",
        {
            "a.py": "class Check:\n    def last_seen(self): ...",
            "templates/a.html": "{% if check.last_seen %} HERE\n<script>check.last_seen</script>",
        },
    ),
    "django templates": (
        "templates/mail/body.txt",
        {
            "templates/mail/body.txt": "",
            "templates/a.html": '{% extends "mail/body.txt" %} HERE',
            "a.py": 'send("mail/body.txt")  # HERE\nsend(f"mail/{part}.txt")  # HERE\n'
            'send("body.txt")',
        },
    ),
    "dotted paths": (
        "Audit",
        {
            "app/log.py": "class Audit: ...",
            "settings.py": 'A = "app.log.Audit"  # HERE\nB = "os.Audit"',
        },
    ),
    "erb": (
        "ago_label",
        {
            "app/helpers/time_helper.rb": "module TimeHelper\n  def ago_label(t); end\nend",
            "app/views/a/b.html.erb": "<% @all.each do |x| %>\n<%= ago_label x %> HERE\n"
            "<%# ago_label %><% end %>",
        },
    ),
    "rails partials": (
        "app/views/stories/_story.html.erb",
        {
            "config/routes.rb": "Rails.application",
            "app/views/stories/_story.html.erb": "",
            "app/views/stories/a.html.erb": '<%= render "story" %> HERE\n'
            "<%= render @stories %> HERE",
            "app/views/users/a.html.erb": '<%= render "story" %>\n'
            '<%= render partial: "stories/story" %> HERE',
        },
    ),
    "rails actions": (
        "app/views/stories/show.html.erb",
        {
            "app/views/stories/show.html.erb": "",
            "app/controllers/stories_controller.rb": "class StoriesController < "
            "ApplicationController\n"
            "  def show; end # HERE\n  def edit\n    render :show # HERE\n  end\nend",
        },
    ),
    "rails associations": (
        "Vote.weight",
        {
            "a.rb": "class Vote\n def weight; end\nend\nclass Box\n def weight; end\nend\n"
            "class Story\n has_many :votes\n def top\n  votes.first.weight # HERE\n end\nend"
        },
    ),
    "go templates": (
        "human",
        {
            "a.go": 'package a\nimport "html/template"\nfunc human() {}\n'
            'var all = template.FuncMap{"size": human} // HERE',
            "a.tmpl": "{{ if .Big }}{{ .Bytes | size }}{{ end }} HERE\nthe size {{/* size */}}",
        },
    ),
    "vue options": (
        "save",
        {
            "A.vue": '<template>\n<a @click="save" /> HERE\n<a v-for="x in save()" /> HERE\n'
            '<!-- {{ save() }} -->\n<a :b="(" />\n{{ save(1) }} HERE\n</template>\n'
            "<script>export default { methods: { save() {} } }</script>"
        },
    ),
    "vue components": (
        "components/UserCard.vue",
        {
            "components/UserCard.vue": "<template><p/></template>",
            "A.vue": "<template><user-card/></template> HERE",
            "B.vue": "<script setup>import Card from './components/UserCard.vue' // HERE\n"
            "</script>\n"
            "<template><Card/></template> HERE",
            "C.vue": "<script setup>import { UserCard } from 'kit'</script>\n"
            "<template><UserCard/></template>",
        },
    ),
    "svelte": (
        "ago",
        {
            "A.svelte": "<script>function ago() {}</script>\n{#if ago()} HERE\n"
            "<a use:ago /> HERE\n{/if}"
        },
    ),
    "astro": (
        "link",
        {"a.astro": "---\nfunction link() {}\n---\n{all.map((x) => <a href={link(x)}/>)} HERE"},
    ),
    "razor components": (
        "Book",
        {"A.razor": '<a @onclick="Book"/> HERE\n@* @Book() *@\n@code {\n void Book() {}\n}'},
    ),
    "razor views": (
        "Order.Total",
        {
            "a.cs": "class Order { public int Total() => 1; }"
            "class Cart { public int Total() => 1; }",
            "A.cshtml": "@model List<Order>\n@foreach (var order in Model) {\n"
            "<p>@order.Total()</p> HERE\n}",
        },
    ),
    "notebooks": (
        "gauge",
        {
            "a.py": "def gauge(): ...",
            "a.ipynb": json.dumps(
                {
                    "cells": [
                        {"cell_type": "markdown", "source": ["gauge()"]},
                        {
                            "source": ["%load_ext x\n", "from a import gauge # HERE\n"],
                            "cell_type": "code",
                        },
                        {"cell_type": "code", "source": "!ls\ngauge() # HERE"},
                    ]
                },
                indent=1,
            ),
        },
    ),
}


@pytest.mark.parametrize(("target", "files"), CASES.values(), ids=CASES)
def test_exactly_the_marked_lines_refer_to_the_target(project, target, files):
    sandbox = project(files)
    marked = {
        (path, number)
        for path in files
        for number, line in enumerate((sandbox.root / path).read_text().split("\n"), 1)
        if "HERE" in line
    }
    found = sandbox.call("find_references", target=target)["results"]
    assert {(row["relativePath"], row["line"]) for row in found} == marked


def test_half_typed_markup_fails_nothing(project):
    files = {
        f"{number}-{size}/{path}": text[:size]
        for number, (_, case) in enumerate(CASES.values())
        for path, text in case.items()
        for size in (*range(5, len(text), 29), len(text))
    }
    sandbox = project(files)
    assert sandbox.call("scan_project")["errors"] == []
    assert "notes" not in sandbox.call("get_repository_map")


def test_a_template_lists_what_it_uses(project):
    files = CASES["blade views"][1] | {BLADE: "@include('parts.row') {{ can() }}"}
    sandbox = project(files | {"b.php": "<?php function can() {}"})
    found = sandbox.call("find_references", target=BLADE, outgoing=True)["results"]
    assert {row["target"] for row in found} == {"resources/views/parts/row.blade.php", "b.php::can"}


def test_a_framework_that_fails_costs_one_file_and_is_noted(project):
    @hookimpl(optionalhook=True)
    def kundun_frameworks():
        yield Framework(name="Broken", family="python", providers=[Provider("(", list)])
        yield Framework(name="Odd", family="python", providers=[Provider("b.py", lambda _: 1 / 0)])

    plugins = {"odd": SimpleNamespace(kundun_frameworks=kundun_frameworks)}
    sandbox = project({"a.py": "def f(): ...\nf()", "b.py": ""}, plugins=plugins)
    reply = sandbox.call("find_references", target="f")
    assert reply["total"] == 1
    assert "b.py were not read" in reply["notes"][0]


def test_the_guides_framework(project):
    guide = (Path(__file__).parents[3] / "docs" / "frameworks.md").read_text(encoding="utf-8")
    application, plugin, *_ = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    exec(plugin, names := {})
    files = {
        "app.py": application,
        "views/greeting.stpl": "Hello",
        "tests/test_app.py": "def test_it(client):\n    client.get('/hello/world')\n",
    }
    sandbox = project(files, plugins={"bottle": SimpleNamespace(**names)})
    assert [route["path"] for route in sandbox.call("list_routes")["results"]] == ["/hello/<name>"]
    tests = sandbox.call("analyze_impact", target="views/greeting.stpl")["tests"]
    assert [test["relativePath"] for test in tests] == ["tests/test_app.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_as_windows_saves_it(make_sandbox, encoding):
    markup = "<h1>é</h1>\r\n\r\n{{ check.last_seen }}\r\n".encode(encoding)
    sandbox = make_sandbox({"a.py": CASES["django members"][1]["a.py"], "PAGE.HTML": markup})
    found = sandbox.call("find_references", target="last_seen")["results"]
    assert [(row["relativePath"], row["line"]) for row in found] == [("PAGE.HTML", 3)]


def test_a_definition_inside_markup_changes_with_its_own_code_only(make_sandbox):
    text = "<p>a</p>\n@code {\n void A() { X(); }\n void B() { }\n}\n"
    sandbox = make_sandbox({"Page.razor": text}, git=True)
    sandbox.commit("First")
    sandbox.write("Page.razor", text.replace("X()", "Y()").replace("<p>a", "\n<p>b"))
    assert sandbox.call("analyze_impact")["changed"] == ["Page.razor::Page.A"]
