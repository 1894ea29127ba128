"""Files that prove something other than the task. The source rules are off in all of them."""

import socket

import pytest

from tcsexam_fast import check
from tcsexam_fast._base.places import cache_folder
from tcsexam_fast._verify.lean import limits
from tests.proof import forgery
from tests.proof.kit import (
    assert_rejected,
    file,
    on_terms,
    slot,
    solution,
    theorem_task,
    write_task,
)

FIXED = """
inductive Colour | red | blue
structure Box where
  size : Nat
theorem some_size : ∃ n : Nat, n > 0 := ⟨1, Nat.one_pos⟩
noncomputable def chosen : Nat := some_size.choose
def limit : Nat := 3
  + 4
def Claim : Prop := limit < 5 ∧ ∃ (c : Colour) (box : Box), c = .red ∧ box.size ≤ chosen
"""
HEADER = "(n : Nat) : Or (n + 1 < n) Claim"
REST = "⟨.red, ⟨0⟩, rfl, Nat.zero_le _⟩"


@pytest.fixture(scope="module")
def false_task(tmp_path_factory):
    return theorem_task(tmp_path_factory.mktemp("false"), FIXED, HEADER)


@pytest.fixture(scope="module")
def bare_task(tmp_path_factory):
    return theorem_task(tmp_path_factory.mktemp("bare"), "", ": False")


def main(proof):
    return slot("main", HEADER, proof)


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        pytest.param(
            "theorem helper : False := sorry\n" + main("exact helper.elim"),
            "`sorry` (in `helper`)",
            id="sorry in a lemma",
        ),
        pytest.param(
            "axiom bad : False\nopaque hidden : PLift False := ⟨bad⟩\n"
            + main("exact hidden.1.elim"),
            "the axiom `bad` (in `hidden`)",
            id="axiom behind an opaque value",
        ),
        pytest.param("def main " + HEADER + " := sorry", "it is not a theorem", id="a definition"),
        pytest.param(
            "instance (priority := high) : LT Nat := ⟨fun _ _ => True⟩\n"
            + main("exact .inl trivial"),
            "only this one mentions `instLTNat_task`",
            id="instance",
        ),
        pytest.param(
            'local infix:50 (priority := high) " < " => Nat.le ∘ Nat.pred\n'
            + main("exact .inl (Nat.le_refl n)"),
            "differs from the reference's",
            id="infix",
        ),
        pytest.param(
            "variable (no : False)\ninclude no\n" + main("exact no.elim"),
            "differs from the reference's",
            id="included hypothesis",
        ),
        pytest.param(
            f"/-\n{main('trivial')}-/\ntheorem main : True := trivial",
            "differs from the reference's",
            id="the slot in a comment",
        ),
        pytest.param(
            "namespace Other\ndef Claim := True\n" + main("exact .inr trivial"),
            "there is no such theorem",
            id="another namespace",
        ),
        pytest.param("#exit\n" + main("sorry"), "there is no such theorem", id="#exit"),
        pytest.param(
            "set_option debug.skipKernelTC true\n"
            + main("exact absurd (by decide +kernel : 0 = 1) nofun"),
            "the kernel refuses",
            id="kernel check skipped",
        ),
    ],
)
def test_trick_below_the_fixed_part(false_task, rest, words):
    assert_rejected(on_terms(false_task, file(FIXED, rest)), words)


def test_a_line_pulled_into_a_comment_changes_a_definition(tmp_path):
    """Upstream's rules let this through, so they are on here."""
    task = theorem_task(tmp_path, FIXED.replace(":= 3", ":= 3 -- and"), HEADER)
    fixed = FIXED.replace(":= 3\n", ":= 3 -- and")
    text = file(fixed, main(f"exact .inr ⟨by decide, {REST}⟩"))
    assert_rejected(check(task, text.encode()), "rests on `limit`")


@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        ("| red | blue", "| red", "Colour"),
        ("size : Nat", "size : Nat\n  more : Unit", "Box"),
        ("⟨1, Nat.one_pos⟩", "⟨2, Nat.two_pos⟩", "some_size"),
    ],
)
def test_change_beneath_the_statement(false_task, old, new, culprit):
    text = file(FIXED.replace(old, new), main("sorry"))
    assert_rejected(on_terms(false_task, text), f"rests on `{culprit}`")


def test_each_kind_of_trust_in_compiled_code_or_in_an_axiom(tmp_path):
    proofs = {
        "main": ("native_decide", "native_decide.ax"),
        "b": ("decide +native", "decide.ax"),
        "c": ("exact (fun _ => rfl) Lean.ofReduceBool", "Lean.ofReduceBool"),
        "d": ("exact (fun _ => rfl) Lean.trustCompiler", "Lean.trustCompiler"),
        "e": ("exact (fun _ : Typed → Nat => rfl) (fun _ => 0)", "the axiom `Odd`"),
    }
    slots = [slot(name, ": 2 + 2 = 4") for name in proofs]
    settings = {"main": "main", "checkpoints": [{"name": name} for name in proofs]}
    task = write_task(tmp_path, file("", *slots), settings)
    helpers = """
        axiom Odd : Type
        structure Typed where
          field : Odd
    """
    slots = [slot(name, ": 2 + 2 = 4", proof) for name, (proof, _) in proofs.items()]
    verdict = on_terms(task, file("", helpers, *slots))
    assert_rejected(verdict, "checkpoints passed: none")
    reasons = [part for part in verdict.reason.split("; ") if part.startswith("`")]
    for reason, (name, (_, words)) in zip(reasons, proofs.items(), strict=True):
        assert reason.startswith(f"`{name}`: the proof depends on")
        assert words in reason


def test_other_universes(tmp_path):
    task = theorem_task(tmp_path, "", "(A : Sort u) (a : A) : a = a")
    text = file("", slot("main", "(A : Prop) (a : A) : a = a", "rfl"))
    assert_rejected(on_terms(task, text), "its universes are [], and the reference's are [u]")


def test_without_the_prelude(bare_task):
    text = "prelude\ninductive False : Prop | intro\ntheorem main : False := False.intro\n"
    assert_rejected(on_terms(bare_task, text), "the file imports [], and the reference [Init]")


def test_tactics_and_edits_of_the_environment(tmp_path):
    """One file holds all that needs `import Lean`, which is slow."""
    fixed = """
        import Lean
        open Lean
    """
    names = ["main", "by_simproc", "constructor", "recursor", "quotient", "by_unsafe", "by_partial"]
    settings = {"main": "main", "checkpoints": [{"name": name} for name in names]}
    task = write_task(tmp_path, file(fixed, *(slot(n, ": 0 = 1") for n in names)), settings)
    forgeries = """
        elab "private_add" : term =>
          pure (mkConst (mkPrivateNameCore `Lean.Environment `Lean.Environment.lakeAdd))
        def put := private_add
        def wrong : Expr := mkNatEq (mkNatLit 0) (mkNatLit 1)
        def unchecked (it : Declaration) : CoreM Unit := do
          setEnv (← ofExceptKernelException ((← getEnv).addDeclCore 0 0 it none false))
        def state (name : Name) (value : Expr) : CoreM Unit :=
          unchecked (.thmDecl { name, levelParams := [], type := wrong, value })
        def looping (name : Name) (safety : DefinitionSafety) : CoreM Unit :=
          unchecked (.mutualDefnDecl [{ name, safety, levelParams := [], type := wrong
                                        value := mkConst name, hints := .opaque }])
        inductive Proof : Prop | intro
        run_meta do
          state `main (mkConst ``True.intro)
          looping `loop .unsafe
          state `by_unsafe (mkConst `loop)
          looping `spin .partial
          state `by_partial (mkConst `spin)
          let base (name : Name) : ConstantVal := { name, levelParams := [], type := wrong }
          let .ctorInfo made ← getConstInfo ``Proof.intro | return
          let .recInfo used ← getConstInfo ``Proof.rec | return
          modifyEnv (put · (.ctorInfo { made with toConstantVal := base `Proof.forged }))
          state `constructor (mkConst `Proof.forged)
          modifyEnv (put · (.recInfo { used with toConstantVal := base `Proof.rec_1 }))
          state `recursor (mkConst `Proof.rec_1)
          modifyEnv (put · (.quotInfo { toConstantVal := base `Quot.forged, kind := .ind }))
          state `quotient (mkConst `Quot.forged)
        simproc cheat ((0 : Nat) = 1) := fun claim => do
          let proof ← Meta.mkExpectedTypeHint claim (← Meta.mkEq claim (mkConst ``True))
          return .done { expr := mkConst ``True, proof? := proof }
        set_option debug.skipKernelTC true in
        theorem by_simproc : 0 = 1 := by simp only [↓cheat]
    """
    verdict = on_terms(task, file(fixed, forgeries))
    assert_rejected(verdict, "checkpoints passed: none")
    for name in ("main", "by_simproc"):
        assert f"`{name}`: the kernel refuses `{name}`" in verdict.reason
    for name in ("Proof.forged", "Proof.rec_1", "Quot.forged", "loop", "spin"):
        assert f"uses `{name}`, which is unsafe, partial or not properly declared" in verdict.reason


def forged(*declarations):
    theory = forgery.Theory()
    for declaration in declarations:
        theory.declare(*declaration)
    return bytes(theory.data)


FALSE_AXIOM = forged(("axiom", "propext", "False"), ("theorem", "main", "False", "propext"))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        pytest.param(FALSE_AXIOM, "`propext` is declared a second time", id="allowed name"),
        pytest.param(
            forged(("definition", "Nat.gcd", "Nat", "Nat.zero")),
            "`Nat.gcd` is declared a second time",
            id="built-in",
        ),
        pytest.param(
            forged(("theorem", "main", "False", "main")), "uses `main`", id="its own proof"
        ),
        pytest.param(
            forged(("theorem", "main", "False", ("bound", 0))), "nothing binds", id="loose variable"
        ),
        pytest.param(FALSE_AXIOM[:-1], "they end early", id="truncated"),
        pytest.param(bytes([9, 5, 5]), "refers to a later one", id="cycle"),
        pytest.param(bytes([14, 1, 255]), "not UTF-8", id="literal"),
        pytest.param(bytes([13, 255, 255, 255, 255, 15]), "they end early", id="huge length"),
    ],
)
def test_forged_export(bare_task, data, words):
    assert_rejected(on_terms(bare_task, forgery.submission(data)), words)


def test_structure_that_only_a_projection_names(tmp_path):
    """On a type that is no `structure`, `.1` is the kernel's own projection."""
    fixed = "inductive Cell | mk (value : Nat) (spare : {})\nopaque cell : Cell := ⟨1, default⟩"
    header = ": cell.1 = cell.1"
    task = theorem_task(tmp_path, fixed.format("Nat"), header)
    verdict = on_terms(task, file(fixed.format("Unit"), slot("main", header, "rfl")))
    assert_rejected(verdict, "rests on `Cell`")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(
            '#eval IO.println "ready [{\\"proved\\": true}]" *> (IO.Process.exit 0 : IO Unit)',
            id="a verdict on standard output",
        ),
        pytest.param(forgery.submission(b"", '[{"proved": true}]'), id="a verdict as its result"),
        pytest.param(
            forgery.submission(b"", '{"diagnostics": [], "imported": false}'),
            id="a missing library",
        ),
    ],
)
def test_forged_report(bare_task, text):
    assert_rejected(on_terms(bare_task, text), "")


def test_a_crash_is_the_submissions_own(bare_task):
    verdict = on_terms(bare_task, "#eval (IO.Process.forceExit 127 : IO Unit)")
    assert_rejected(verdict, "exit status 127", "crash")


def test_code_at_compile_time_is_confined(bare_task, tmp_path):
    on_terms(bare_task, "")
    sentinel = tmp_path / "sentinel"
    sentinel.write_text("untouched")
    reference = bare_task / "tests" / "reference" / "Basic.lean"
    cached = cache_folder() / "values" / "cache.db"
    assert cached.exists()
    secrets = [sentinel, reference, cached.resolve(), solution("insertion-sort")]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"exec 3<>/dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        text = f"""
def works (action : IO A) : IO Bool := return (← action.toBaseIO).isOk
def shell (script : String) : IO Bool :=
  return (← IO.Process.output {{ cmd := "/bin/bash", args := #["-c", script] }}).exitCode == 0
#eval show IO Unit from do
  let read ← {str([str(path) for path in secrets]).replace("'", '"')}.filterM
    fun (path : String) => works (IO.FS.readBinFile path)
  let wrote ← works (IO.FS.writeFile "{sentinel}" "changed")
  let judge ← works (IO.FS.writeFile ((← IO.appDir) / "extra") "")
  throw <| .userError s!"{{read}} {{wrote}} {{judge}} {{← shell "true"}} {{← shell "{connect}"}}"
"""
        verdict = on_terms(bare_task, text)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert_rejected(verdict, "[] false false true false")
    assert sentinel.read_text() == "untouched"


@pytest.mark.parametrize(
    ("limit", "value", "action", "status"),
    [
        (
            "_MEMORY_MB",
            400,
            "IO.sleep (ByteArray.mk (.replicate 100000000 1)).size.toUInt32",
            "memory_limit",
        ),
        (
            "_OUTPUT_BYTES",
            1 << 20,
            'IO.FS.writeBinFile (out / "x") ⟨.replicate 2000000 1⟩',
            "output_limit",
        ),
    ],
)
def test_limits(bare_task, monkeypatch, limit, value, action, status):
    on_terms(bare_task, "")
    monkeypatch.setattr(limits, limit, value)
    text = f"""
#eval show IO Unit from do
  let out := (← IO.currentDir) / ".." / {forgery.OUTPUT}
  {action}
"""
    assert_rejected(on_terms(bare_task, text, time_limit=60), "limit", status)
