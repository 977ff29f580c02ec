"""Events, jobs, abilities, mocks and keys. `HERE` marks each line that is expected."""

import re
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from kundun.api import hookimpl
from kundun_graph.application.unprovided import known_names, unprovided_in
from kundun_graph.cache import graph_of

LARAVEL = {"app/Base.php": "<?php use Illuminate\\Support\\Str;"}
BUS = {"bus.js": "import { EventEmitter } from 'events'\nexport const bus = new EventEmitter()"}
SIGNALS = {"signals.py": "from django.dispatch import Signal\njoined = Signal()\nleft = Signal()"}
CASES = {
    "a signal": (
        "greet",
        {
            **SIGNALS,
            "a.py": "from signals import joined\n@receiver([joined])\ndef greet(sender): ...",
            "b.py": "import signals\nsignals.joined.send(None)  # HERE\nsignals.left.send(None)",
        },
    ),
    "a task": (
        "draw",
        {
            "a.py": "import celery\nNAME = 'covers'\n@app.task(name=NAME)\ndef draw(): ...",
            "b.py": """
                from a import NAME
                app.send_task(NAME)  # HERE
                app.send_task('other')
                schedule = {'daily': {'task': 'covers'}}  # HERE
            """,
        },
    ),
    "an emitter": (
        "vent",
        {
            **BUS,
            "a.js": "import { bus } from './bus'\nfunction vent() {}\nbus.on('hot', vent) // HERE",
            "b.js": """
                import { EventEmitter } from 'events'
                import { bus } from './bus'
                bus.emit('hot') // HERE
                bus.emit('cold')
                new EventEmitter().emit('hot')
                function tell(name) { bus.emit(name) }
                tell('hot') // HERE
            """,
        },
    ),
    "a queue": (
        "resize",
        {
            "a.ts": "import { Worker } from 'bullmq'\nfunction resize() {}\n"
            "new Worker('images', resize) // HERE",
            "b.ts": """
                import { Queue } from 'bullmq'
                const imageQueue = new Queue('images')
                const mailQueue = new Queue('mail')
                imageQueue.add('one', {}) // HERE
                mailQueue.add('one', {})
            """,
        },
    ),
    "an event's class": (
        "Refund.handle",
        {
            "app/Events.php": "<?php class Lost {} class Found {}",
            "app/Listeners/Refund.php": "<?php class Refund { function handle(Lost $event) {} }",
            "app/a.php": """
                <?php
                Lost::dispatch(1); // HERE
                event(new Lost(1)); // HERE
                event(new Found(1));
            """,
        },
    ),
    "a table of listeners": (
        "Refund.handle",
        {
            "app/Events.php": "<?php class Lost {}",
            "app/Refund.php": "<?php class Refund { function handle($event) {} }",
            "app/P.php": "<?php class P { protected $listen = [Lost::class => [Refund::class]]; }",
            "app/a.php": "<?php event(new Lost); // HERE",
        },
    ),
    "an ability": (
        "SongPolicy.update",
        {
            **LARAVEL,
            "app/Models.php": "<?php class Song {} class Album {}",
            "SongPolicy.php": "<?php class SongPolicy { public function update($u, Song $s) {} }",
            "AlbumPolicy.php": "<?php class AlbumPolicy { public function update($u, $a) {} }",
            "app/a.php": """
                <?php
                function edit(Song $song, Album $album, $other) {
                    Gate::authorize('update', $song); // HERE
                    Gate::authorize('update', $album);
                    Gate::authorize('update', $other);
                    $found = Song::findOrFail(1);
                    $other->can('update', $found); // HERE
                }
            """,
        },
    ),
    "a WordPress hook": (
        "shout",
        {
            "a.php": "<?php function shout($t) {}\nadd_filter('the_title', 'shout');",
            "b.php": "<?php apply_filters('the_title', $t); // HERE\ndo_action('init');",
        },
    ),
    "a WordPress hook with a method": (
        "Shop.boot",
        {
            "a.php": """
                <?php class Shop {
                    function __construct() { add_action('init', [$this, 'boot']); } // HERE
                    function boot() {}
                }
            """,
            "b.php": "<?php do_action('init'); // HERE\ndo_action_ref_array('init', []); // HERE",
        },
    ),
    "a Symfony listener": (
        "Mailer.send",
        {
            "src/Events.php": "<?php class Paid {} class Lost {}",
            "src/Mailer.php": "<?php class Mailer {\n#[AsEventListener]\n"
            "function send(Paid $e) {} }",
            "src/a.php": "<?php $bus->dispatch(new Paid()); // HERE\n$bus->dispatch(new Lost());",
        },
    ),
    "a Symfony subscriber": (
        "Audit.record",
        {
            "src/Events.php": "<?php class Paid { const NAME = 'order.paid'; } class Lost {}",
            "src/Audit.php": """
                <?php class Audit implements EventSubscriberInterface {
                    static function getSubscribedEvents() {
                        return [Paid::NAME => 'record', Lost::class => [['record', 10]]];
                    }
                    function record($event) {}
                }
            """,
            "src/a.php": """
                <?php
                $bus->dispatch(new Paid(), Paid::NAME); // HERE
                $bus->dispatch(new Lost()); // HERE
                $bus->dispatch(new Other(), 'order.other');
            """,
        },
    ),
    "a Symfony translation": (
        "cart.total",
        {
            "translations/messages.en.yaml": "cart:\n  total: Total",
            "src/A.php": "<?php class A extends AbstractController {\n"
            "function a($t) { $t->trans('cart.total'); } } // HERE",
            "templates/a.html.twig": "{{ 'cart.total'|trans }} HERE\n{{ 'cart.other'|trans }}",
        },
    ),
    "a Nest event": (
        "Mail.send",
        {
            "a.ts": "class Mail {\n  @OnEvent('order.paid')\n  send() {}\n}",
            "b.ts": """
                import { EventEmitter2 } from '@nestjs/event-emitter'
                class Shop {
                  constructor(private events: EventEmitter2) {}
                  pay() { this.events.emit('order.paid') } // HERE
                  lose() { this.events.emit('order.lost') }
                }
            """,
        },
    ),
    "a socket": (
        "join",
        {
            "server.js": """
                import { Server } from 'socket.io'
                function join() {}
                new Server().on('connection', (socket) => socket.on('join room', join)) // HERE
            """,
            "web.js": """
                import { io } from 'socket.io-client'
                io().emit('join room') // HERE
                io().emit('leave room')
            """,
        },
    ),
    "a notification": (
        "Meter.call",
        {
            "meter.rb": "class Meter\n  def call(event); end\nend",
            "a.rb": "ActiveSupport::Notifications.subscribe('paid.shop', Meter.new)",
            "b.rb": """
                ActiveSupport::Notifications.instrument('paid.shop') { pay } # HERE
                ActiveSupport::Notifications.instrument('lost.shop')
            """,
        },
    ),
    "a gettext message": (
        'Say "hi" to all',
        {
            "locale/de/LC_MESSAGES/app.po": 'msgid ""\n"Say \\"hi\\" "\n"to all"\nmsgstr "Hallo"',
            "a.py": """_('Say "hi" to all')  # HERE\n_('Other')""",
        },
    ),
    "a setting of .NET": (
        "Mail.Host",
        {
            "appsettings.json": '{"Mail": {"Host": "a", "Port": 1}}',
            "A.cs": """
                class A { void F(IConfiguration config) {
                    var a = config["Mail:Host"]; // HERE
                    var b = config.GetValue<string>("Mail:Host"); // HERE
                    var c = config["Mail:Port"];
                } }
            """,
        },
    ),
    "a translation in Go": (
        "repo.stars",
        {
            "conf/locale/locale_en-US.ini": "[repo]\nstars = Stars\nforks = Forks",
            "a.go": 'package a\nfunc f() { c.Tr("repo.stars") } // HERE\nvar a = Tr("repo.forks")',
            "templates/a.tmpl": '{{.i18n.Tr "repo.stars"}} HERE',
        },
    ),
    "a Pundit policy": (
        "PostPolicy.update?",
        {
            "app/models.rb": "class Post; end\nclass Tag; end",
            "app/policies/post_policy.rb": "class PostPolicy < ApplicationPolicy\n"
            "  def update?\n  end\nend",
            "app/a.rb": "def update\n  authorize @post # HERE\n  authorize @tag\nend",
        },
    ),
    "a controller's callback": (
        "sign_in",
        {
            "app/controllers/application_controller.rb": """
                class ApplicationController < ActionController::Base
                  before_action :sign_in, :unknown, except: :about # HERE
                  def sign_in; end
                end
            """,
            "app/controllers/posts_controller.rb": """
                class Blog::PostsController < ApplicationController
                  skip_before_action :sign_in, only: %i[index show]
                  skip_before_action :unknown
                  before_action :sign_in, only: [:show] # HERE
                  def about; end
                  def index; end
                  def show; end # HERE
                  def edit; end # HERE
                  private
                  def load; end
                end
            """,
            "app/controllers/pings_controller.rb": "class PingsController\n  def edit; end\nend",
        },
    ),
    "a model's callback": (
        "announce",
        {
            "app/models/post.rb": """
                class Post < ApplicationRecord
                  include Announced
                  def publish
                    save! # HERE
                  end
                end
                class Tag < ApplicationRecord
                  has_many :posts
                end
            """,
            "app/models/announced.rb": """
                module Announced
                  included do
                    after_commit :announce, on: :create # HERE
                  end
                  def announce; end
                end
            """,
            "app/a.rb": """
                def write(post, other)
                  Post.create!(title: "a") # HERE
                  Tag.first.posts.create # HERE
                  draft = Post.new
                  draft.save # HERE
                  post.save # HERE
                  post.update(title: "b")
                  post.destroy
                  other.save
                  Tag.create
                end
            """,
        },
    ),
    "a Spring event": (
        "Mailer.on",
        {
            "Paid.java": "class Paid {} class Lost {}",
            "Mailer.java": "class Mailer { @EventListener void on(Paid event) {} }",
            "Shop.java": "class Shop { void pay() {\nbus.publishEvent(new Paid()); // HERE\n"
            "bus.publishEvent(new Lost()); } }",
            "Till.kt": "fun pay() {\n  bus.publishEvent(Paid()) // HERE\n}",
        },
    ),
    "a .NET message": (
        "Mailer.Handle",
        {
            "a.cs": "class Paid {} class Lost {}\n"
            "class Mailer : INotificationHandler<Paid> { public void Handle(Paid paid) {} }",
            "b.cs": "class Shop { void Pay() {\nbus.Publish(new Paid()); // HERE\n"
            "bus.Publish(new Lost()); } }",
        },
    ),
    "Python's patches": (
        "shop/van.py::book",
        {
            "shop/van.py": "def book(): ...",
            "shop/other.py": "def book(): ...",
            "tests/test_a.py": """
                from shop import other, van
                patch("shop.van.book")  # HERE
                mock.patch.object(van, "book")  # HERE
                monkeypatch.setattr(van, "book", None)  # HERE
                mock.patch.object(other, "book")
            """,
        },
    ),
    "spies": (
        "van.ts::book",
        {
            "van.ts": "export function book() {}",
            "a.test.ts": """
                import * as van from './van'
                vi.spyOn(van, 'book') // HERE
                vi.spyOn(console, 'book')
                vi.mock('./van', () => ({ book: vi.fn() })) // HERE
            """,
        },
    ),
    "a mocked module": ("van.ts", {"van.ts": "", "a.test.ts": "jest.mock('./van') // HERE"}),
    "PHPUnit's mocks": (
        "Van.book",
        {
            "Van.php": "<?php class Van { function book() {} }",
            "tests/VanTest.php": "<?php $van = $this->createMock(Van::class);\n"
            "$van->method('book'); // HERE",
        },
    ),
    "RSpec's stubs": (
        "Van.book",
        {
            "van.rb": "class Van\n  def book; end\nend",
            "spec/van_spec.rb": "describe Van do\n"
            "  allow_any_instance_of(described_class).to receive(:book).and_return(1) # HERE\nend",
        },
    ),
    "a Laravel translation": (
        "auth.form.failed",
        {
            **LARAVEL,
            "lang/en/auth.php": "<?php\nreturn ['form' => ['failed' => 'No']];",
            "a.php": "<?php\n__('auth.form.failed'); // HERE\nconfig('auth.form.failed');",
            "resources/views/a.blade.php": "@lang('auth.form.failed') HERE",
        },
    ),
    "a file of keys": (
        "config/shop.php",
        {
            **LARAVEL,
            "config/shop.php": "<?php\nreturn ['fee' => 1];",
            "a.php": "<?php\nconfig('shop.fee'); // HERE\nconfig('app.fee');",
        },
    ),
    "a JSON translation": (
        "cart.items",
        {
            "locales/en.json": '{"cart": {"list": [{"a": 1}], "items_one": "An item"}}',
            "a.ts": "t('shop:cart.items', { count }) // HERE",
            "b.ts": "const t = useTranslations('cart')\nt('items') // HERE",
            "c.vue": "<template>{{ $t('cart.items') }} HERE</template>",
        },
    ),
    "a Rails translation": (
        "posts.form.title",
        {
            "config/locales/en.yml": "en:\n  posts:\n    form:\n      title: Title",
            "a.rb": "I18n.t('posts.form.title') # HERE",
            "app/views/posts/_form.html.erb": "<%= t '.title' %> HERE",
        },
    ),
    "a property": (
        "shop.fee",
        {
            "application.yml": "shop:\n  fee: 1",
            "A.java": 'class A { @Value("${shop.fee:2}") int cents; } // HERE',
        },
    ),
    "a setting": (
        "FEE",
        {
            "site/settings.py": "FEE = 1",
            "a.py": "from django.conf import settings\nprint(settings.FEE)  # HERE",
        },
    ),
    "a variable": (
        "SHOP_URL",
        {
            "compose.yml": "services:\n  web:\n    environment:\n      - SHOP_URL=x",
            "a.py": "os.environ['SHOP_URL']  # HERE",
            "a.js": "process.env.SHOP_URL // HERE",
            "a.go": 'package a\nvar url = os.Getenv("SHOP_URL") // HERE',
        },
    ),
}


def marked(files):
    return {
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(dedent(text).lstrip("\n").split("\n"), 1)
        if "HERE" in line
    }


@pytest.mark.parametrize(("target", "files"), CASES.values(), ids=CASES)
def test_references_cross_the_layers(project, target, files):
    found = project(files).call("find_references", target=target)["results"]

    assert {(one["relativePath"], one["line"]) for one in found} == marked(files)


def test_impact_follows_an_anonymous_listener_to_what_emits(project):
    sandbox = project(
        {
            **BUS,
            "a.js": "import { bus } from './bus'\nfunction vent() {}\nbus.on('hot', () => vent())",
            "b.js": "import { bus } from './bus'\nexport function report() { bus.emit('hot') }",
        }
    )

    assert "report" in [
        one.get("symbol") for one in sandbox.call("analyze_impact", target="vent")["callers"]
    ]


def test_a_callback_is_only_likely_where_the_record_or_its_state_is_a_guess(project):
    sandbox = project(CASES["a model's callback"][1])

    found = sandbox.call("find_references", target="announce", path="app/a.rb")["results"]

    certainties = {result["line"]: result["certainty"] for result in found}
    assert certainties == {2: "exact", 3: "exact", 5: "likely", 6: "likely"}


def test_a_chain_leads_through_rails_callbacks(project):
    files = {
        "app/controllers/posts_controller.rb": """
            class PostsController < ApplicationController
              after_action(only: :show) { Post.find(1).touch }
              def show; end
            end
        """,
        "app/models/post.rb": """
            class Post < ApplicationRecord
              after_touch :count, if: :counted?
              def counted?; end
            end
        """,
    }

    chain = project(files).call("find_references", target="show", to="counted?")["chain"]

    assert [step["line"] for step in chain] == [3, 2, 3]


def test_outgoing_references_name_listeners_and_keys(project):
    files = {**CASES["a signal"][1], **CASES["a variable"][1], "a.py": CASES["a signal"][1]["a.py"]}
    sandbox = project(files)

    def targets(path):
        found = sandbox.call("find_references", target=path, outgoing=True)["results"]
        return [one["target"] for one in found]

    assert "a.py::greet" in targets("b.py")
    assert targets("a.js") == ["compose.yml::SHOP_URL"]


ENGLISH = {"locales/en.json": '{"cart": {"total": "Total"}}', "a.ts": "t('cart.total') // HERE"}
FEES = {"shop/__init__.py": "", "shop/fees.py": "import time\ndef fee(): ...\n"}
REMOVALS = {
    "a key": (ENGLISH, "locales/en.json", "total", "sum", "exact"),
    "a key that translations keep": (
        {**ENGLISH, "locales/de.json": ENGLISH["locales/en.json"]},
        *("locales/en.json", "total", "sum", "likely"),
    ),
    "a translation alone": (
        {**ENGLISH, "locales/de.json": ENGLISH["locales/en.json"]},
        *("locales/de.json", "total", "sum", None),
    ),
    "a key that is now computed": (
        {
            **LARAVEL,
            "config/shop.php": "<?php\nreturn ['fees' => ['card' => 1]];",
            "a.php": "<?php config('shop.fees.card');",
        },
        *("config/shop.php", "['card' => 1]", "fees()", None),
    ),
    "a variable": (CASES["a variable"][1], "compose.yml", "SHOP_URL", "URL", "likely"),
    "a task's name": (
        {
            "a.py": "import celery\n@app.task(name='covers')\ndef draw(): ...",
            "b.py": "app.send_task('covers')  # HERE",
        },
        *("a.py", "covers", "jackets", "exact"),
    ),
    "an event's listener": (
        {
            **BUS,
            "a.js": "import { bus } from './bus'\nbus.on('hot', () => {})",
            "b.js": "import { bus } from './bus'\nbus.emit('hot') // HERE",
        },
        *("a.js", "hot", "warm", "likely"),
    ),
    "an event's dispatch": (
        {
            **BUS,
            "a.js": "import { bus } from './bus'\nbus.on('hot', () => {}) // HERE",
            "b.js": "import { bus } from './bus'\nbus.emit('hot')",
        },
        *("b.js", "hot", "warm", "likely"),
    ),
    "a callback": (
        CASES["a model's callback"][1],
        *("app/models/announced.rb", "on: :create", "on: :destroy", None),
    ),
    "a patched function": (
        {**FEES, "tests/test_a.py": "from shop import fees\npatch.object(fees, 'fee')  # HERE"},
        *("shop/fees.py", "fee", "cost", "exact"),
    ),
    "a patched import": (
        {**FEES, "tests/test_a.py": "patch('shop.fees.time')  # HERE"},
        *("shop/fees.py", "import time", "", "exact"),
    ),
    "a mocked module": (
        {"src/fs.ts": "let a", "src/a.test.ts": "vi.mock('./fs') // HERE\nvi.mock('fs')"},
        *("src/fs.ts", "", None, "exact"),
    ),
}


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "certainty"), REMOVALS.values(), ids=REMOVALS
)
def test_check_reports_what_is_still_used(project, files, path, old, new, certainty):
    sandbox = project(files, git=True)
    sandbox.commit("Start")
    if new is None:
        (sandbox.root / path).unlink()
    else:
        sandbox.write(path, files[path].replace(old, new))

    found = sandbox.call("check_changes")["danglingReferences"]

    expected = {(*place, certainty) for place in marked(files) if certainty}
    assert {(one["relativePath"], one["line"], one["certainty"]) for one in found} == expected


def test_names_that_nothing_provides_are_listed(project):
    sandbox = project({**ENGLISH, "a.ts": "t('cart.total')\nt('cart.totl')\nt('cart.old')"})

    sandbox.call("find_references", target="cart.total")
    with sandbox.project.scope(), graph_of(sandbox.project) as graph:
        (usage,) = unprovided_in(graph, graph.index.file("a.ts"), {1, 2})

        assert (usage.name, usage.line) == ("cart.totl", 2)
        assert known_names(graph, usage.use.kind) == ["cart", "cart.total"]


def test_the_guides_links(project):
    guide = (Path(__file__).parents[3] / "docs" / "frameworks.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[-1], names := {})
    hook = hookimpl(optionalhook=True)(lambda: [names["SHOP"]])
    files = {
        "a.py": "@subscribe('paid')\ndef thank(): ...\npublish('paid')\ntext('cart.total')",
        "texts.json": ENGLISH["locales/en.json"],
    }
    sandbox = project(files, plugins={"shop": SimpleNamespace(kundun_frameworks=hook)})

    for target, line in (("thank", 3), ("cart.total", 4)):
        found = sandbox.call("find_references", target=target)["results"]
        assert [one["line"] for one in found] == [line]
