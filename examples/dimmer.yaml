# An automation for Home Assistant that goes with dimmer.toml. Put your own light in it.
- alias: Dim the lounge by hand
  mode: restart
  triggers:
    - trigger: mqtt
      topic: gestrel/dimmer
  actions:
    - action: light.turn_on
      target:
        entity_id: light.lounge
      data:
        brightness_pct: "{{ trigger.payload | int }}"
