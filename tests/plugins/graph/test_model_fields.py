"""Fields as frameworks name them. `§` marks the lines that refer to the target."""

from textwrap import dedent

import pytest

from kundun.api import KundunError

DJANGO = {
    "people/models.py": """
        from django.db import models
        class Author(models.Model):
            nick = models.CharField(max_length=9)
            class Meta:
                ordering = ["-§"]
                indexes = [models.Index(fields=["§"], name="nick")]
                constraints = [models.CheckConstraint(check=~Q(§=""))]
                verbose_name = "nick"
    """,
    "books/models.py": """
        from django.db import models
        class Book(models.Model):
            nick = models.CharField(max_length=9)
            author = models.ForeignKey(
                "people.Author", on_delete=models.CASCADE
            )
            editors = models.ManyToManyField("people.Author")
            def label(self):
                return self.author.§
    """,
    "books/views.py": """
        from django.db.models import F, Q
        from books.models import Book
        from people.models import Author
        def show(nick, options, author: Author):
            Book.objects.filter(author__§__icontains=nick)
            Book.objects.filter(nick=nick).exclude(editors__§=nick)
            Book.objects.filter(nick__in=[nick]).values("nick")
            Book.objects.annotate(nick=F("author__§"))
            authors = Author.objects.all()
            authors.filter(Q(§=nick) | Q(pk=1))
            authors.order_by("-§")
            authors.values_list("§", flat=True)
            get_object_or_404(Author, §=nick)
            Author.objects.get_or_create(pk=1, defaults={"§": "nick"})
            Author(§=nick)
            author.save(update_fields=["§"])
            options.update(nick=nick)
            return options.get("nick")
    """,
    "people/admin.py": """
        from django.contrib import admin
        from people.models import Author
        @admin.register(Author)
        class AuthorAdmin(admin.ModelAdmin):
            list_display = ("id", "§")
            fieldsets = [("nick", {"fields": ["§"]})]
        class Searching(admin.ModelAdmin):
            search_fields = ["^§"]
        admin.site.register(Author, Searching)
        class AuthorForm(ModelForm):
            class Meta:
                model = Author
                fields = ["§"]
                labels = {"§": "nick"}
    """,
    "people/migrations/0002_fill.py": """
        def fill(apps):
            apps.get_model("people", "Author").objects.filter(nick="")
    """,
    "templates/book.html": "{{ book.nick }}\n{{ author.§ }}\n",
}
LARAVEL = {
    "database/migrations/2020_create.php": """
        <?php
        use Illuminate\\Database\\Schema\\Blueprint;
        Schema::create('authors', function (Blueprint $table) {
            $table->string('§')->unique();
        });
        Schema::create('books', function (Blueprint $table) {
            $table->string('nick');
        });
    """,
    "app/Models/Author.php": """
        <?php
        namespace App\\Models;
        class Author extends Model {
            protected $fillable = ['§'];
            protected $casts = ['§' => 'string'];
            function label() { return $this->§; }
            function scopeNamed($query) { return $query->whereNotNull('§'); }
        }
    """,
    "app/Models/Book.php": """
        <?php
        namespace App\\Models;
        class Book extends Model {
            protected $fillable = ['nick'];
            function author() { return $this->belongsTo(Author::class); }
        }
    """,
    "app/Http/Shelf.php": """
        <?php
        use App\\Models\\Author;
        use App\\Models\\Book;
        function show(Book $book) {
            Author::query()->where('id', 1)->orderBy('§')->get();
            Author::create(['§' => 1]);
            Book::where('nick', 1);
            Author::where('id', 'nick');
            DB::table('authors')->pluck('§');
            Book::orderBy('authors.§');
            $book->author()->where('§', 1);
            $this->assertDatabaseHas('authors', ['§' => 1]);
            echo $book->nick;
            echo $book->author->§;
        }
    """,
    "resources/views/a.blade.php": "{{ $book->nick }}\n{{ $author->§ }}\n",
}
RAILS = {
    "db/schema.rb": """
        ActiveRecord::Schema.define do
          create_table "authors" do |t|
            t.string "§", null: false
          end
          create_table "books" do |t|
            t.string "nick"
          end
        end
    """,
    "db/migrate/1_index.rb": "add_index :authors, :§\nadd_column :books, :nick, :string\n",
    "app/models/author.rb": """
        class Author < ApplicationRecord
          validates :§, presence: true
          scope :sorted, -> { order(:§) }
          def label
            §.upcase
          end
        end
    """,
    "app/models/book.rb": """
        class Book < ApplicationRecord
          belongs_to :author
          validates :nick, presence: true
        end
    """,
    "app/controllers/authors_controller.rb": """
        class AuthorsController < ApplicationController
          def show
            Author.where(id: 1).find_by(§: 1)
            Author.new(§: 1)
            Author.find(1).§
            Book.where(nick: 1)
            Book.where(authors: { §: 1 })
            params.require(:author).permit(:§)
            render json: { nick: 1 }
          end
        end
    """,
    "app/views/authors/show.html.erb": "<%= @book.nick %>\n<%= @author.§ %>\n",
}


def spelled(files, name):
    return {path: dedent(text).lstrip("\n").replace("§", name) for path, text in files.items()}


def lines_of(reply):
    return {(found["relativePath"], found["line"]) for found in reply["results"]}


@pytest.mark.parametrize("files", [DJANGO, LARAVEL, RAILS], ids=["django", "laravel", "rails"])
def test_a_fields_references_are_the_marked_lines(make_sandbox, files):
    marked = {
        (path, number)
        for path, text in spelled(files, "§").items()
        for number, line in enumerate(text.split("\n"), 1)
        if "§" in line
    }

    reply = make_sandbox(spelled(files, "nick")).call("find_references", target="Author.nick")

    assert lines_of(reply) == marked


def test_a_rename_changes_lookups_and_lists(make_sandbox):
    sandbox = make_sandbox(spelled(DJANGO, "nick"))
    wanted = spelled(DJANGO, "title")
    wanted["people/models.py"] = wanted["people/models.py"].replace("nick = m", "title = m")

    reply = sandbox.call("rename_symbol", target="Author.nick", newName="title", apply=True)

    assert {path: (sandbox.root / path).read_text() for path in wanted} == wanted
    assert "migration" in reply["notes"][0]


def test_a_relations_key_is_a_use_that_a_rename_lists(make_sandbox):
    code = """
        from books.models import Book
        Book.objects.filter(author_id=1)
        Book.objects.get(pk=1).author_id
    """
    sandbox = make_sandbox(spelled(DJANGO | {"keys.py": code}, "nick"))

    references = sandbox.call("find_references", target="Book.author")
    plan = sandbox.call("rename_symbol", target="Book.author", newName="writer")

    keys = {("keys.py", 2), ("keys.py", 3)}
    assert keys <= lines_of(references)
    assert keys <= lines_of({"results": plan["review"]})


def test_a_column_is_not_renamed(make_sandbox):
    with pytest.raises(KundunError, match="only a new migration"):
        make_sandbox(spelled(RAILS, "nick")).call(
            "rename_symbol", target="Author.nick", newName="a"
        )


def test_mentions_list_a_fields_other_spellings(make_sandbox):
    sandbox = make_sandbox(
        {
            "feed.go": "package feed\ntype Feed struct {\n\tFilterRules string\n}\n",
            "schema.sql": "SELECT filter_rules FROM feeds;\nSELECT filter_rules_old FROM feeds;\n",
            "form.html": '<input id="filter-rules">\n<script>f.filterRules</script>\na rule\n',
        }
    )

    reply = sandbox.call("find_references", target="Feed.FilterRules", mentions=True)

    assert lines_of(reply) == {("schema.sql", 1), ("form.html", 1), ("form.html", 2)}


AUTHOR = (
    "from django.db import models\nclass Author(models.Model):\n    name = models.TextField()\n"
)
LISTING = (
    "from models import Author\ndef show():\n    return Author.objects.order_by('name', 'x')\n"
)


def test_a_template_reads_a_field_with_a_built_in_name_by_its_receiver(project):
    page = "{% block a %}{{ author.name }}\n{{ upload.name }}{% endblock %}\n"
    sandbox = project({"models.py": AUTHOR, "templates/page.html": page})
    found = sandbox.call("find_references", target="Author.name")["results"]
    assert [(use["line"], use["certainty"]) for use in found] == [(1, "likely")]


def test_a_function_lists_the_fields_that_its_queries_name(project):
    sandbox = project({"models.py": AUTHOR, "views.py": LISTING})
    found = sandbox.call("find_references", target="show", outgoing=True)["results"]
    assert "models.py::Author.name" in [use["target"] for use in found]


def test_a_check_hints_at_the_lookups_of_a_removed_field(make_sandbox):
    sandbox = make_sandbox({"models.py": AUTHOR, "views.py": LISTING}, git=True)
    sandbox.commit("Start")
    sandbox.write("models.py", AUTHOR.replace("name", "title"))
    [use] = sandbox.call("check_changes")["danglingReferences"]
    assert (use["relativePath"], use["line"], use["certainty"]) == ("views.py", 3, "likely")
