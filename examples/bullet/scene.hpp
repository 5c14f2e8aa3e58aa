// A Bullet world of cubes and balls that fall into a heap, on any broad phase.
#pragma once

#include <btBulletDynamicsCommon.h>

#include <deque>
#include <random>

class Scene
{
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btSequentialImpulseConstraintSolver solver;
    btBoxShape floor{btVector3(500, 1, 500)}, cube{btVector3(0.5F, 0.5F, 0.5F)};
    btSphereShape ball{0.5F};

  public:
    std::deque<btRigidBody> bodies; // The floor is the first.
    btDiscreteDynamicsWorld world;

    // The bodies start in a loose block, of `side` by `layers` by `side`.
    Scene(btBroadphaseInterface &broadphase, int side, int layers)
        : world(&dispatcher, &broadphase, &solver, &configuration)
    {
        std::minstd_rand random;
        std::uniform_real_distribution<btScalar> jitter(-0.2F, 0.2F);
        add(floor, 0, btVector3(0, -1, 0));
        for (int k = 0; k < side * side * layers; k++) {
            btVector3 place(k % side - side / 2, 1 + k / side / side, k / side % side - side / 2);
            for (int axis = 0; axis < 3; axis++) place[axis] = 1.5F * place[axis] + jitter(random);
            add(k % 3 ? static_cast<btCollisionShape &>(cube) : ball, 1, place);
        }
    }

    void step()
    {
        world.stepSimulation(btScalar(1) / 60, 0);
    }

  private:
    void add(btCollisionShape &shape, btScalar mass, const btVector3 &place)
    {
        btRigidBody::btRigidBodyConstructionInfo body(mass, nullptr, &shape);
        shape.calculateLocalInertia(mass, body.m_localInertia);
        body.m_startWorldTransform.setOrigin(place);
        world.addRigidBody(&bodies.emplace_back(body));
    }
};
