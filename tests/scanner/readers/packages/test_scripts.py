from tests.support.packages import blind_lines, published, required


def test_gemfile_options_come_from_the_call_and_the_blocks_around_it():
    text = """git_source(:acme) { |name| "https://git.acme.dev/#{name}.git" }
gem 'tax', '~> 1.2', '>= 1.2.5',
    :require => false
gem "pdf", acme: "docs/pdf", tag: "v2"
group :development, :test do
  git 'git@github.com:acme/tools.git', branch: 'next' do
    gem 'lint'
  end
end
%w[a b].each { |part| gem "kit-#{part}", path: "gems/#{part}" }
gem ENV['EXTRA']
# gem 'gone'"""

    assert required({"Gemfile": text}) == [
        "2 tax ~> 1.2, >= 1.2.5",
        "4 pdf v2 <- git.acme.dev/docs/pdf",
        "7 lint next (dev) <- github.com/acme/tools",
        "10 kit-a <- local",
        "10 kit-b <- local",
    ]
    assert blind_lines({"Gemfile": text}) == [11]


def test_gemspec():
    text = """Gem::Specification.new do |spec|
  spec.name = "acme_tax".freeze
  spec.version = Acme::VERSION
  spec.add_dependency(%q<money>, [">= 1"])
  spec.add_development_dependency "stubs"
end"""

    files = {"tax.gemspec": text, "lib/acme/version.rb": "module Acme\n  VERSION = '1.4'\nend"}

    assert published(files) == ["acme_tax 1.4"]
    assert required({"tax.gemspec": text}) == ["4 money >= 1", "5 stubs (dev)"]


def test_swift_packages_go_by_their_address():
    text = """let package = Package(name: "Shop", dependencies: [
    .package(url: "https://github.com/acme/Money.git", from: "1.2.0"),
    .package(url: "git@github.com:acme/clock.git", .upToNextMinor(from: "2.0.0")),
    .package(url: "https://github.com/acme/log", "1.0.0"..<"3.0.0"),
    .package(path: "Packages/Kit"), // .package(url: "https://github.com/acme/gone")
    .package(url: "\\(base)/other", branch: "main"),
])"""

    assert published({"Package.swift": text}) == ["app"]
    assert required({"Package.swift": text}) == [
        "2 money ^1.2.0 <- github.com/acme/money",
        "3 clock ~2.0.0 <- github.com/acme/clock",
        "4 log >=1.0.0 <3.0.0 <- github.com/acme/log",
        "5 kit <- local",
    ]
    assert blind_lines({"Package.swift": text}) == [6]


def test_mix():
    text = """defmodule Shop.MixProject do
  @version "0.3.0"
  def project, do: [app: :shop, version: @version, deps: deps(), skip: ~r/[(]/]
  defp deps do
    [{:money, "~> 1.2", hex: :acme_money},
     {:clock, github: "acme/clock", tag: "v2", only: [:dev, :test]},
     {:core, in_umbrella: true},
     # {:gone, "~> 1.0"},
    ]
  end
  defp other, do: {:error, "not a dependency"}
end"""

    assert published({"mix.exs": text}) == ["shop 0.3.0"]
    assert required({"mix.exs": text}) == [
        "5 acme_money ~> 1.2",
        "6 clock v2 (dev) <- github.com/acme/clock",
        "7 core <- local",
    ]


def test_bazel_modules_and_repository_rules():
    text = """module(name = "shop", version = "1.0")
RULES = "0.4"
bazel_dep(name = "rules_acme", version = RULES, dev_dependency = True)
bazel_dep(name = "money", version = "1")
git_override(module_name = "money", remote = "https://github.com/labs/money", commit = "abc1234")
http_archive(name = "kit", urls = ["https://github.com/acme/kit/archive/v1.tar.gz"])
http_archive(name = "money", url = "https://downloads.acme.dev/other.zip")"""

    assert published({"MODULE.bazel": text}) == ["shop 1.0"]
    assert required({"MODULE.bazel": text}) == [
        "3 rules_acme 0.4 (dev)",
        "4 money abc1234 <- github.com/labs/money",
        "6 kit <- github.com/acme/kit",
    ]


def test_cmake_fetches():
    text = """set(BASE https://github.com/acme)
FetchContent_Declare(m
  GIT_REPOSITORY ${BASE}/money.git # a comment (
  GIT_TAG "v1.2")
#[[ FetchContent_Declare(gone GIT_REPOSITORY https://github.com/acme/gone) ]]
ExternalProject_Add(k URL https://github.com/acme/kit/releases/download/v1/kit.zip)
CPMAddPackage("gh:acme/clock@2.0")
fetchcontent_declare(x GIT_REPOSITORY ${ELSEWHERE})"""

    assert required({"cmake/deps.cmake": text}) == [
        "2 money v1.2 <- github.com/acme/money",
        "6 kit <- github.com/acme/kit",
        "7 clock 2.0 <- github.com/acme/clock",
    ]
    assert blind_lines({"cmake/deps.cmake": text}) == [8]
