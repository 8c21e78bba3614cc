import {
  Box3,
  Color,
  DirectionalLight,
  GridHelper,
  HemisphereLight,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** The canvas, with its lights, its floor and a camera that orbits. */
export class Viewport {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(35);
  private readonly renderer: WebGLRenderer;
  private readonly orbit: OrbitControls;
  private readonly grid = new GridHelper(40, 40, 0x525a6e, 0x3c4354);
  private readonly sun = new DirectionalLight(0xfff2e0, 2.2);
  private followed?: Vector3;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(devicePixelRatio);
    this.orbit = new OrbitControls(this.camera, canvas);
    this.scene.background = new Color(0x232730);
    this.scene.add(this.grid, this.sun, new HemisphereLight(0xdde6ff, 0x605850, 1.4));
  }

  /** An empty box gets a few metres of room. */
  frame(box: Box3): void {
    const shown = box.isEmpty() ? new Box3(new Vector3(-1, 0, -1), new Vector3(1, 2, 1)) : box;
    const { center, radius } = shown.getBoundingSphere(new Sphere());
    const reach = Math.max(radius, 1e-3);
    this.orbit.target.copy(center);
    this.camera.position
      .set(-0.4, 0.3, 1)
      .setLength(3.4 * reach)
      .add(center);
    Object.assign(this.camera, { near: reach / 50, far: 1000 * reach });
    this.grid.scale.setScalar(10 ** Math.round(Math.log10(reach / 2)));
    this.followed = undefined;
  }

  /** The camera travels as far as this point does. */
  follow(point: Vector3): void {
    const step = point.clone().sub(this.followed ?? point);
    this.followed = point;
    this.orbit.target.add(step);
    this.camera.position.add(step);
  }

  render(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (
      this.canvas.width !== Math.floor(width * devicePixelRatio) ||
      this.canvas.height !== Math.floor(height * devicePixelRatio)
    ) {
      this.renderer.setSize(width, height, false);
    }
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.orbit.update();
    const cell = this.grid.scale.x;
    this.grid.position
      .copy(this.orbit.target)
      .setY(0)
      .divideScalar(2 * cell)
      .round()
      .multiplyScalar(2 * cell);
    this.sun.position.set(-0.5, 0.9, 1).applyQuaternion(this.camera.quaternion);
    this.renderer.render(this.scene, this.camera);
  }
}
