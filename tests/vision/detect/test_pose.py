"""The camera's pose, from invented dice: each is only the normals of its faces."""

import json

import numpy as np
import pytest
from support.helpers import ROOT

from vision.detect.pose import KEPT, BadPose, CameraPose, SeenDie, leans

CAMERA = np.array([[0.25, -0.2, 0.77]])  # tilted 19 degrees, with a lens that sees 33 degrees to each side


def prism(rng, camera=CAMERA, place=None):
    """Thirteen faces round an axis, of which the first listed is on top."""
    place = place or tuple(rng.uniform(-1, 1, 2) * (0.42, 0.3))
    lean = leans(camera, place)[0]
    up, bearing = np.append(lean, np.sqrt(1 - lean @ lean)), rng.uniform(0, 7)
    side = np.cross(up, (np.cos(bearing), np.sin(bearing), 0))
    turns = np.arange(13)[:, None] * 2 * np.pi / 13
    normals = np.cos(turns) * up + np.sin(turns) * side / np.linalg.norm(side)
    seen = normals[normals[:, 2] > 0.35, :2]
    return SeenDie(place, seen + rng.normal(0, 0.025, seen.shape), np.zeros(len(seen)), 0.06)


def learnt(rng, camera=CAMERA, throws=20):
    pose = CameraPose()
    for _ in range(throws):
        pose.learn(prism(rng, camera))
    return pose


def outcomes(pose, rng, camera=CAMERA):
    tops = [pose.top(prism(rng, camera)) for _ in range(200)]
    return sum(top[0] > 0.9 for top in tops), sum(top[1:].max() > 0.9 for top in tops)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_throws_alone_teach_which_face_is_on_top(seed):
    rng = np.random.default_rng(seed)
    pose = learnt(rng)
    right, wrong = outcomes(pose, rng)
    assert pose.known and right >= 194 and wrong == 0


def test_with_no_pose_a_prism_near_the_edge_is_in_doubt():
    rng, pose = np.random.default_rng(0), CameraPose()
    throws = [prism(rng, place=(0.4, -0.25)) for _ in range(100)]
    assert not pose.known and not any(pose.top(throw)[1:].max() > 0.9 for throw in throws)


def test_a_die_seen_again_where_it_lies_counts_once_and_does_not_vouch_for_itself():
    pose, throw = CameraPose(), prism(np.random.default_rng(0))
    before = pose.top(throw)
    for _ in range(30):
        pose.learn(throw)
    assert pose.throws == 1 and not pose.known
    np.testing.assert_allclose(pose.top(throw), before)


@pytest.mark.parametrize(("degrees", "cocked"), [(0, False), (6, False), (35, True), (45, True)])
def test_a_cube_with_no_level_face_is_cocked(degrees, cocked):
    lean, tip = leans(CAMERA, (0, 0))[0], np.radians(degrees)
    up = np.append(lean, np.sqrt(1 - lean @ lean))
    side = np.cross(up, (1, 0, 0)) / np.hypot(*up[1:])
    normals = np.array([np.cos(tip) * up + np.sin(tip) * side, np.sin(tip) * up - np.cos(tip) * side])[:, :2]
    chance = learnt(np.random.default_rng(0)).cocked(SeenDie((0, 0), normals, np.array([0.9, 0.1]), 0.15))
    assert (chance > 0.1) == cocked


@pytest.mark.slow
def test_a_camera_that_is_moved_is_learnt_again():
    rng, moved = np.random.default_rng(1), np.array([[-0.1, 0.15, 0.77]])
    pose = learnt(rng, throws=60)
    for _ in range(12):
        pose.learn(prism(rng, moved))
    right, wrong = outcomes(pose, rng, moved)
    assert right >= 190 and wrong == 0
    pose.forget()
    assert not pose.known and pose.throws == 0


def test_a_saved_pose_is_known_at_once(tmp_path):
    rng, path = np.random.default_rng(2), tmp_path / "pose.json"
    assert CameraPose.load(path).throws == 0
    path.write_bytes(learnt(rng, throws=KEPT + 5).to_json())
    pose = CameraPose.load(path)
    assert pose.known and pose.throws == KEPT and outcomes(pose, rng)[0] >= 194


def test_the_first_format_opens_whole():
    pose = CameraPose.load(ROOT / "fixtures" / "formats" / "1" / "camera-pose.json")
    assert pose.throws == 19 and outcomes(pose, np.random.default_rng(3))[0] >= 194


def stored(**row):
    throw = {"place": [0, 0], "normals": [[0, 0]], "pointed": [1], "slack": 0.1} | row
    return json.dumps({"format": "potboy-pose", "version": 1, "throws": [throw]})


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", stored()[:-9], stored(normals=[]), stored(slack=0), stored(place=[float("nan"), 0])]
)
def test_a_damaged_file_is_named_and_left_alone(tmp_path, text):
    (path := tmp_path / "pose.json").write_text(text)
    with pytest.raises(BadPose, match="pose.json: .*damaged"):
        CameraPose.load(path)
    assert path.read_text() == text


def test_a_newer_file_says_so(tmp_path):
    (path := tmp_path / "pose.json").write_text('{"format": "potboy-pose", "version": 2}')
    with pytest.raises(BadPose, match="newer Potboy"):
        CameraPose.load(path)


def test_a_wary_reader_misreads_no_prism_before_the_pose_is_known_or_just_after_it_is_contradicted():
    rng, moved = np.random.default_rng(4), np.array([[-0.1, 0.15, 0.77]])
    assert not any(CameraPose().top(prism(rng), wary=8)[1:].max() > 0.9 for _ in range(100))
    pose = learnt(rng)
    assert sum(pose.top(prism(rng), wary=8)[0] > 0.9 for _ in range(50)) >= 47
    pose.learn(throw := prism(rng, moved))
    pose.answer(throw, 0)
    assert not any(pose.top(prism(rng, moved), wary=8)[1:].max() > 0.9 for _ in range(100))


def test_an_answer_teaches_more_than_a_throw_and_is_saved_and_can_be_taken_back():
    rng, pose = np.random.default_rng(5), CameraPose()
    throws, later = [prism(rng) for _ in range(2)], [prism(rng) for _ in range(60)]

    def sure(pose):
        return sum(pose.top(throw, wary=8)[0] > 0.9 for throw in later)

    for throw in throws:
        pose.learn(throw)
    untold = sure(pose)
    for throw in throws:
        pose.answer(throw, 0)
    assert pose.throws == 2 and sure(pose) > untold
    assert [len(row["normals"]) for row in json.loads(pose.to_json())["throws"]] == [1, 1]
    for throw in throws:
        pose.answer(throw, None)
    assert sure(pose) == untold


def test_a_d20_seen_corner_on_from_in_front_is_in_doubt_however_sure_the_pointer_is():
    normals = np.array([[-0.27, -0.5], [0.29, -0.49], [0.55, 0.15], [0, 0.6], [-0.55, 0.15]])
    assert CameraPose().top(SeenDie((0, 0), normals, np.array([0.97, 0.03, 0, 0, 0]), 0.07)).max() < 0.9
