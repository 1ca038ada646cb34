//! Cut-scenes.

use adit_world::{CutScene, CutSceneFlags, Pose, StockScene, Transition, Viewpoint};

use crate::layouts::{CannedCinematic, Cinematic};

const FROM_A_POINT: u32 = 2;

const INTRO: i32 = 1;
const END_ON_PATH: i32 = 2;
const END_AT_POINT: i32 = 3;
const MOVE_PLAYER: i32 = 4;
const END_IN_WHITE: i32 = 5;

entries! { host;
    94 Cine_Start(info: Cinematic, caption: String) -> bool = false => {
        if !info.callback().follow::<()>().is_null() {
            host.unserved::<()>("the callback of a cut-scene");
        }
        host.cx.world.play_cut_scene(scene(info, &caption)?)
    };
    95 Cine_Stop() => host.cx.world.stop_cut_scene();
    110 Cine_StartCanned(info: CannedCinematic) => {
        let (camera, flight) = (info.camera_path().get()?, info.target_path().get()?);
        let stock = match info.kind().get()? {
            INTRO => StockScene::Intro { camera, flight },
            END_ON_PATH => StockScene::Ending { camera, flight },
            END_AT_POINT => StockScene::EndingFrom { camera: info.camera().get()?, flight },
            END_IN_WHITE => StockScene::WhiteOut,
            MOVE_PLAYER => {
                host.pilot(info.target().get()?)?;
                let pose = Pose::new(info.position().get()?, info.orientation().get()?);
                host.cx.world.play_stock_scene(StockScene::Move(pose, info.room().get()?), 0.0, "");
                return Some(());
            }
            other => return host.unserved(&format!("stock cut-scenes of type {other}")),
        };
        let caption = info.caption().follow::<()>().string();
        host.cx.world.play_stock_scene(stock, info.seconds().get()?, &caption)
    };
}

fn scene(info: Cinematic, caption: &str) -> Option<CutScene> {
    let flags = info.flags().get()?;
    let camera = if flags & FROM_A_POINT == 0 {
        Viewpoint::Path(info.path().get()?)
    } else {
        let orientation = info.orientation().follow().get().unwrap_or_default();
        Viewpoint::Point(Pose::new(info.position().get()?, orientation), info.room().get()?)
    };
    let mut scene = CutScene::new(camera, info.target().get()?, info.seconds().get()?, caption);
    scene.flags = CutSceneFlags::from_bits_truncate(flags);
    (scene.captioned, scene.tracking) = (info.captioned().get()?, info.tracking().get()?);
    (scene.disabled, scene.viewing) = (info.disabled().get()?, info.viewing().get()?);
    scene.skippable = info.skippable().get()?;
    scene.opening = Transition::from_number(info.start_transition().get()?);
    scene.closing = Transition::from_number(info.end_transition().get()?);
    Some(scene)
}
